// The sheet that shows a district's stars, and how it adds up to its province, its country and the Earth.

/** @import { Share } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { addSheet, html, partOf, setAttribute, setShare } from "../../../kit/ui/dom.js";
import { STARS, starIcon, stateOf } from "../../../kit/ui/stars.js";
import { say } from "../../../kit/words.js";
import { onClicks, setTexts } from "../../shell.js";
import { describeHolder, describeMinesLeft, describeWorkLeft, percentOf, progressOf } from "../../state/areas.js";

/** @typedef {{ kind: string, name: string, figure: string, detail: string, share: number }} Step */

const markup = () => html`
  <dialog id="progress" aria-labelledby="progress-title">
    <header><h2 id="progress-title">Progress</h2></header>
    <div class="body">
      <ul id="star-list" aria-label="Stars"></ul>
      <ol id="steps"></ol>
      <a id="race-district" class="button"></a>
      <button id="list-countries" class="button" type="button" aria-haspopup="dialog">All countries</button>
    </div>
  </dialog>`;

/** @type {(kind: string, name: string, share: Share, detail?: string) => Step} */
const stepOf = (kind, name, { cleared, districts }, detail = "") => ({
  kind,
  name,
  figure: `${formatCount(cleared)} of ${counted(districts, "district")}`,
  detail,
  share: cleared / districts,
});

/** @param {Step} step */
function rowFor({ kind, name, figure, detail, share }) {
  const row = html`<li><small></small><strong></strong><span class="figure"></span><span class="bar"></span></li>`;
  setTexts(row, { small: [kind, detail].filter(Boolean).join(" · "), strong: name, ".figure": figure });
  // The first district of thousands must show too.
  setShare(partOf(row, ".bar"), share && Math.max(share, 0.02));
  row.classList.toggle("cleared", share === 1);
  return row;
}

/** @type {(scene: Scene) => () => void} Returns what opens it. */
export function addProgressSheet({ planet: { countries, districts, geography }, goal, requests, gameChanged }) {
  const dialog = addSheet(markup());
  const mapName = geography.own?.title || say`Earth`;
  const starList = partOf(dialog, "#star-list");
  for (const _ of STARS) {
    starList.appendChild(html`<li><strong></strong><small></small></li>`).prepend(starIcon());
  }

  function update() {
    const { district, page } = goal;
    if (!dialog.open || !district || !page) return;
    const race = { href: `/race?district=${district.id}`, textContent: `Race ${district.name}` };
    Object.assign(partOf(dialog, "#race-district"), race, { hidden: !districts.canBeRaced });
    starList.hidden = !district.stars;
    for (const [i, { star, name, how, whyLost }] of STARS.entries()) {
      const [row, state] = [starList.children[i], stateOf(page, star)];
      setAttribute(partOf(row, ".star"), "data-state", state);
      setTexts(row, { strong: name, small: { won: "Won.", open: how, lost: whyLost }[state] });
    }
    const country = countries.byId(district.country ?? "");
    const left = [describeWorkLeft(district), describeMinesLeft(district), describeHolder(district)]
      .filter(Boolean)
      .join(" · ");
    const steps = [
      { kind: "District", name: district.name, figure: percentOf(district), detail: left, share: progressOf(district) },
      page.province && district.province ? stepOf("Province", district.province, page.province) : null,
      page.country && country ? stepOf(say`Country`, country.name, page.country, `${percentOf(country)} dug`) : null,
      stepOf(say`${countries.clearedCount} of ${countries.atlas.length} countries cleared`, mapName, page.world),
    ];
    partOf(dialog, "#steps").replaceChildren(...steps.flatMap((step) => (step ? rowFor(step) : [])));
  }

  onClicks(dialog, {
    "#list-countries": () => {
      dialog.close();
      requests.countries.emit();
    },
  });
  gameChanged.on(update);
  return () => {
    dialog.showModal();
    update();
    goal.update();
  };
}
