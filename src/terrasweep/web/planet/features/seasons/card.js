// The card that tells whoever knew an earlier season, or has a link from one, why all is new.
// It stays until it is put away or the player digs, so that a fresh start never passes for lost progress.

/** @import { Rank } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { formatCount } from "../../../kit/formats.js";
import { EARTH, get } from "../../../kit/net/api.js";
import { StoredValue } from "../../../kit/storage.js";
import { html } from "../../../kit/ui/dom.js";
import { announce } from "../../../kit/ui/notices.js";
import { addressOf } from "../../input/address.js";
import { addTo, onClicks, setTexts } from "../../shell.js";

/** By when a crowd's last XP has reached the ranks of a season that has just ended. */
const SETTLING_MS = 6000;

const markup = () => html`
  <section id="new-season" class="panel pops" aria-labelledby="new-season-title">
    <h2 id="new-season-title"></h2>
    <p id="new-season-why"></p>
    <p id="new-season-result"></p>
    <div class="actions">
      <button id="new-season-play" class="button primary" type="button"></button>
      <button id="new-season-back" class="button" type="button"></button>
    </div>
  </section>`;

/** @param {SharedScene} scene */
export function greetNewSeason({ planet, camera, canvas, cards, refresh }) {
  const season = planet.world.season ?? 0;
  /** @type {StoredValue<number>} The latest that the player knows of. */
  const known = new StoredValue("localStorage", "season");
  const linked = Number(new URLSearchParams(location.search).get("season"));
  const earlier = [linked, known.read()].find((each) => each && Number.isInteger(each) && each > 0 && each < season);
  if (!earlier) return known.write(season);

  const isOwn = earlier === known.read();
  if (!isOwn) known.write(season);
  const title = isOwn ? `Season ${season} has begun` : `Season ${earlier} is over`;
  const why = isOwn
    ? `Everyone starts afresh, with new mines. Season ${earlier} stays on view.`
    : `This link was made in it. You are looking at season ${season}, which began afresh, with new mines.`;
  const root = addTo("card", markup());
  setTexts(root, {
    "#new-season-title": title,
    "#new-season-why": why,
    "#new-season-play": `Play season ${season}`,
    "#new-season-back": `See season ${earlier}`,
  });
  announce(`${title}. ${why}`);
  cards.push(() => !root.hidden);

  /** @param {Rank} result */
  function showResult({ rank, players, xp }) {
    if (!rank) return;
    const place = `number ${formatCount(rank)} of ${formatCount(players)}`;
    setTexts(root, { "#new-season-result": `You were ${place}, with ${formatCount(xp)} XP.` });
  }
  const askForResult = () => get(`/api/worlds/${EARTH}-${earlier}/rank`).then(showResult, () => {});
  askForResult();
  setTimeout(() => root.hidden || askForResult(), SETTLING_MS);

  function dismiss() {
    if (root.hidden) return;
    known.write(season);
    root.hidden = true;
    refresh();
  }
  planet.played.on(dismiss);
  onClicks(root, {
    "#new-season-play": () => {
      dismiss();
      canvas.focus();
    },
    "#new-season-back": () => location.assign(`${addressOf(`${EARTH}-${earlier}`)}#${camera.fragment}`),
  });
}
