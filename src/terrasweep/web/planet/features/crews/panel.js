// The HUD's bar on what the crews are doing, with the button that sends them.

/** @import { DistrictPage } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Watch } from "./watch.js" */
import { throttle, whenChanged } from "../../../kit/timing.js";
import { html, partOf, setAttribute, setShare, setText } from "../../../kit/ui/dom.js";
import { announce } from "../../../kit/ui/notices.js";
import { addTo, onClicks } from "../../shell.js";
import { crewPicture } from "./art.js";
import { explainIdle, headline, nextGift, progressOfGoal, stateOf } from "./words.js";

/** Crews can pass through many districts a second, and the server is asked about one this often. */
const PLACE_EVERY_MS = 3000;

const markup = () => html`
  <section id="crews" class="panel pops" aria-label="Crews">
    <div class="status">
      <canvas aria-hidden="true" width="32" height="32"></canvas>
      <strong id="crews-doing"></strong>
      <span class="figures"><span id="crews-goal"></span><span class="bar"></span></span>
      <small id="crews-next"></small>
      <button id="watch-crews" type="button" aria-label="Watch the crews" title="Watch the crews (W)" aria-keyshortcuts="w"></button>
    </div>
    <button id="send-crews" type="button" title="Send or stop the crews (S)" aria-keyshortcuts="s" aria-haspopup="dialog">Send</button>
  </section>`;

/** @type {(scene: Scene, watch: Watch, openOrders: () => void) => void} */
export function addPanel({ planet, gameChanged, refresh, bindKeys }, watch, openOrders) {
  const { crews, districts } = planet;
  const root = markup();
  // Drawing on a canvas that is on the page would first work out the styles of all that has just been added.
  root.querySelector("canvas")?.getContext("2d")?.drawImage(crewPicture(0, 2), 0, 0);
  addTo("left", root, -1);
  /** @type {DistrictPage | undefined} */
  let place;

  const findPlace = throttle(async () => {
    const { working, goal } = crews.report;
    const isOneDistrict = goal?.extent === "district";
    const id = isOneDistrict ? goal.district : working[0]?.[0];
    if (!id || document.hidden || (id === place?.district.id && !isOneDistrict)) return;
    place = await districts.describe(id).catch(() => place);
    refresh();
  }, PLACE_EVERY_MS);
  crews.reported.on(findPlace);
  crews.ordered.on(() => {
    place = undefined;
  });
  findPlace();

  function look() {
    const status = [headline(crews.report, place), progressOfGoal(planet)?.text].filter(Boolean).join(". ");
    announce(`${status}. ${explainIdle(crews)}`);
    if (crews.report.working.length) watch.start();
    else openOrders();
  }
  onClicks(root, { "#watch-crews": look, "#send-crews": openOrders });
  bindKeys({ w: look, s: openOrders });

  const [doing, goal, next, bar] = ["#crews-doing", "#crews-goal", "#crews-next", ".bar"].map((part) =>
    partOf(root, part),
  );
  const buttons = root.querySelectorAll("button");
  function update() {
    const progress = progressOfGoal(planet);
    setAttribute(root, "data-state", stateOf(crews.report));
    setText(doing, headline(crews.report, place));
    setText(goal, progress?.text ?? "Waiting for orders");
    setText(next, planet.canPlay ? nextGift(crews) : "");
    bar.toggleAttribute("hidden", !progress);
    setShare(bar, progress?.share ?? 0);
    for (const button of buttons) button.toggleAttribute("hidden", !planet.canPlay);
  }
  const facts = () => {
    const progress = progressOfGoal(planet);
    return [crews.report, place, progress?.text, progress?.share, planet.canPlay];
  };
  gameChanged.on(whenChanged(facts, update));
}
