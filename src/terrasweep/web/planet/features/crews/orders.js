// The sheet that sends the crews, as far as the player chooses, or stops them. It also says what they can do.

/** @import { DistrictPage, Extent, Share } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Planet } from "../../state/planet.js" */
/** @import { Target } from "./target.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { addSheet, html, partOf, sentenceOf, setShare } from "../../../kit/ui/dom.js";
import { say } from "../../../kit/words.js";
import { onClicks, setTexts } from "../../shell.js";
import { percentOf, progressOf } from "../../state/areas.js";
import { ABILITIES } from "../../state/crews.js";
import { targetFinder } from "./target.js";
import { explainIdle, formatWork, nextGift } from "./words.js";

/** @typedef {{ extent: Extent, kind: string, name: string, figure: string, share: number }} Choice */

const markup = () => html`
  <dialog id="orders" aria-labelledby="orders-title">
    <header><h2 id="orders-title">Send crews</h2></header>
    <div class="body">
      <p id="orders-idle"></p>
      <p id="orders-start" aria-live="polite"></p>
      <ul id="order-list" aria-labelledby="orders-start"></ul>
      <button id="stop-crews" class="button" type="button">Stop the crews</button>
      <section>
        <h3 id="orders-rank"></h3>
        <p id="orders-abilities"></p>
        <p id="orders-next"></p>
      </section>
    </div>
  </dialog>`;

const rowMarkup = () => html`
  <li>
    <button type="button">
      <strong></strong><small></small><span class="bar"></span><svg aria-hidden="true"><use href="/page/icons.svg#next"/></svg>
    </button>
  </li>`;

/** @type {(extent: Extent, kind: string, name: string | null | undefined, share: Share | null) => Choice[]} */
function choiceOf(extent, kind, name, share) {
  if (!name || !share || share.districts === 1) return [];
  const figure = `${formatCount(share.cleared)} of ${counted(share.districts, "district")}`;
  return [{ extent, kind, name, figure, share: share.cleared / share.districts }];
}

/** @type {(planet: Planet, page: DistrictPage) => Choice[]} */
const choicesFor = ({ countries }, { district, province, country, world }) => [
  {
    extent: "district",
    kind: "District",
    name: district.name,
    figure: percentOf(district),
    share: progressOf(district),
  },
  ...choiceOf("province", "Province", district.province, province),
  ...choiceOf("country", say`Country`, countries.byId(district.country ?? "")?.name, country),
  ...choiceOf("everything", say`Earth`, "Everything", world),
];

/** @type {(scene: Scene) => () => void} Returns what opens it. */
export function addOrderSheet(scene) {
  const { planet, goal, canvas, camera, areaButtons } = scene;
  const { crews } = planet;
  const dialog = addSheet(markup());
  const [list, findTarget] = [partOf(dialog, "#order-list"), targetFinder(scene)];
  let openings = 0;

  /** @param {Parameters<Planet["play"]>} move */
  function order(...move) {
    for (const sheet of document.querySelectorAll("dialog")) sheet.close();
    canvas.focus();
    planet.play(...move);
  }

  /** @param {Target} target */
  function offer(target) {
    const { district, in_reach: stars } = target.page;
    const isByHand = district.id === goal.district?.id && district.revealed > 0 && stars.includes("by_hand");
    const start = `They start in ${district.name}${isByHand ? ", which costs its By hand star" : ""}.`;
    setTexts(dialog, {
      "#orders-start": `${district.cleared ? `They set out from ${district.name}.` : start} How far do they go?`,
    });
    const choices = choicesFor(planet, target.page).filter(({ share }) => share < 1);
    const buttons = choices.map(({ extent, kind, name, figure, share }) => {
      const button = partOf(list.appendChild(rowMarkup()), "button");
      button.dataset.extent = extent;
      setTexts(button, { strong: name, small: `${kind} · ${figure}` });
      setShare(partOf(button, ".bar"), share);
      button.addEventListener("click", () => order("dispatch", target.cell, extent));
      return button;
    });
    const usual = target.extent ?? crews.report.goal?.extent ?? "country";
    const suggested = buttons.find(({ dataset }) => dataset.extent === usual) ?? buttons[0];
    suggested?.classList.add("usual");
    suggested?.focus();
  }

  async function open() {
    if (!planet.canPlay) return;
    const [{ report, rank, balance }, opening] = [crews, ++openings];
    const more = report.count < rank.crews ? "Clear another district to earn one more crew. " : "";
    const bank = `They bank up to ${formatWork(balance.bank_seconds)} of work while you are away.`;
    setTexts(dialog, {
      "#orders-idle": explainIdle(crews),
      "#orders-start": "",
      "#orders-rank": `${counted(report.count, "crew")}, at ${formatCount(rank.cells_a_second)} cells a second${report.count > 1 ? " each" : ""}`,
      "#orders-abilities": [...rank.abilities.map((ability) => ABILITIES[ability].does), bank].join(" "),
      "#orders-next": more + (nextGift(crews) && `${nextGift(crews)}.`),
    });
    partOf(dialog, "#stop-crews").hidden = !report.goal || report.goal.cleared === report.goal.districts;
    // It opens once its rows are there, so that nothing moves from under a finger.
    const target = await findTarget().catch(sentenceOf);
    if (opening !== openings || document.querySelector("dialog[open]")) return;
    list.replaceChildren();
    dialog.showModal();
    if (target && typeof target !== "string") offer(target);
    else
      setTexts(dialog, {
        "#orders-start": target ?? "Move the map over some land, or find a place, to send them there.",
      });
  }

  onClicks(dialog, { "#stop-crews": () => order("recall", camera.centreCell) });
  areaButtons.push(({ name, heart, cleared }) => {
    const button = html`<button type="button" title="Send the crews"><svg aria-hidden="true"><use href="/page/icons.svg#helmet"/></svg></button>`;
    button.ariaLabel = `Send the crews to ${name}`;
    button.hidden = !planet.canPlay;
    button.style.visibility = cleared ? "hidden" : "";
    button.addEventListener("click", () => order("dispatch", fromPair(heart), "country"));
    return button;
  });
  return open;
}
