// Puts together all that shows of a planet's people.

/** @import { Scene } from "../../scene.js" */
import { get } from "../../../kit/net/api.js";
import { toast } from "../../../kit/ui/notices.js";
import { addBadge } from "./badge.js";
import { Company } from "./company.js";
import { addDialog } from "./dialog.js";
import { describeChange } from "./news.js";
import { paintPins } from "./pins.js";

/** @type {(scene: Scene) => () => void} Returns what opens the dialog. */
export function mountParts(scene) {
  const { planet } = scene;
  const company = new Company(planet, () => get(`/api/worlds/${planet.world.id}/people`));
  const open = addDialog(scene, company);
  addBadge(company, open);
  paintPins(scene, company);
  company.listed.on((before) => {
    const news = describeChange(before, company.people, planet.playerId);
    if (news) toast(news, "news");
  });
  if (planet.isGuest) joinIn(scene).catch(() => {}); // Their first dig sets a goal in any case.
  return open;
}

/** @param {Scene} scene Gives a new guest the district that the invitation shows as their goal. */
async function joinIn({ planet: { districts }, goal, camera }) {
  const id = districts.exist && camera.canAim && (await districts.find(camera.centreCell));
  if (id && !goal.area && !goal.isComing) goal.choose({ id });
}
