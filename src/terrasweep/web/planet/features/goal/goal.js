// The HUD's line on the area that the player is working on, its outline, and the way on: in, to what is left, or to the next.

/** @import { Scene } from "../../scene.js" */
/** @import { Area } from "../../state/areas.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { WHITE } from "../../../kit/paint/palette.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, partOf, sentenceOf, setAttribute, setIcon, setShare } from "../../../kit/ui/dom.js";
import { toast, withdraw } from "../../../kit/ui/notices.js";
import { showStars } from "../../../kit/ui/stars.js";
import { say } from "../../../kit/words.js";
import { paintOutline, paintShade } from "../../map/outline.js";
import { addTo, onClicks, setTexts } from "../../shell.js";
import { describeHolder, describeMinesLeft, describeWorkLeft, percentOf, progressOf } from "../../state/areas.js";
import { placesAround } from "../../state/places.js";
import { paintLeftovers } from "./marks.js";
import { addProgressSheet } from "./sheet.js";
import { listenToRequests } from "./travel.js";

const markup = () => html`
  <div id="goal" class="panel">
    <button id="open-goal" type="button" title="Your progress (G)" aria-haspopup="dialog">
      <span class="names"><strong id="goal-name"></strong> <span id="goal-where"></span></span>
      <span class="figures">
        <span id="goal-bar" class="bar"></span>
        <span id="goal-percent"></span>
        <span id="goal-detail"></span>
        <span id="goal-stars" class="stars" role="img" hidden></span>
      </span>
    </button>
    <button id="go-on" type="button" aria-keyshortcuts="n">
      <span id="go-on-words" hidden>Next<small id="next-name"></small></span>
      <svg aria-hidden="true"><use href="/page/icons.svg#next"/></svg>
    </button>
  </div>`;

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, goal, camera, flights, renderer, requests, buttons, gameChanged, bindKeys } = scene;
  const [{ countries, districts, crews }, { leftovers }] = [planet, goal];
  const root = addTo("top-middle", markup());
  const button = partOf(root, "#go-on");
  const search = html`<button id="open-countries" class="button square" type="button" aria-label="Find a place" title="Find a place (/)" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#search"/></svg></button>`;
  addTo("top-right", search, -2).addEventListener("click", () => requests.countries.emit());
  root.hidden = countries.atlas.length === 0;
  search.hidden = root.hidden;
  buttons.set("leftovers", button);
  listenToRequests(scene);
  const openSheet = addProgressSheet(scene);
  let aboutMarks = "";

  /** @param {Area} asked */
  async function showLeftovers(asked) {
    try {
      // In a district that is barely begun, the nearest cells that are left would all be blind guesses.
      const [edge] = goal.cells?.id === asked.id ? goal.cells.frontier(camera.centreCell) : [];
      const { cells, more } = await leftovers.mark(asked.id, edge ?? camera.centreCell);
      const area = goal.areaCalled(asked.id) ?? asked;
      if (area.cleared) return toast(`${area.name} is cleared. Nothing is left to open.`);
      // Before the first dig, a planet's mines can still give way.
      if (cells.length === 0 || (area.safe_cells === 0 && !planet.isFirstDig)) {
        flights.flyInTo(fromPair(area.heart));
        return toast(`${area.name} is all mines. Flag them to clear it.`);
      }
      flights.flyInTo(cells[0]);
      // The marks include mines that no number proves yet, so their count is not the work that is left.
      const left = describeWorkLeft(area);
      aboutMarks = `${area.name}${left && `: ${left}`}. Gold marks the ${more ? "nearest " : ""}cells that may be safe.`;
      toast(aboutMarks);
    } catch (error) {
      toast(sentenceOf(error));
    }
  }

  async function enterNextDistrict() {
    const { district } = goal;
    // Others may have cleared the one on offer since.
    const page = district && (await districts.describe(district.id).catch(() => goal.page));
    if (page?.next) requests.enter.emit(fromPair(page.next.heart));
    else toast("Every district is cleared.");
  }

  function flyToNextCountry() {
    const next = countries.nextFrom(camera, camera.grid);
    if (!next) return toast(say`Every country is cleared.`);
    toast(`Next: ${next.name}, ${counted(next.land_cells, "cell")}.`);
    if (districts.exist) return requests.enter.emit(fromPair(next.heart));
    goal.choose(next);
    flights.landIn(next);
  }

  /** @returns {{ icon: string, label: string, go: () => void }} */
  function wayOn() {
    const { unfinished, district, page } = goal;
    if (district && !district.cleared && district.revealed === 0 && district.safe_cells !== 0 && planet.canPlay) {
      return {
        icon: "drop",
        label: `Land in ${district.name}`,
        go: () => requests.enter.emit(fromPair(district.heart)),
      };
    }
    if (unfinished) return { icon: "target", label: "Show what is left", go: () => showLeftovers(unfinished) };
    if (!district) return { icon: "next", label: say`Fly to a small country nearby`, go: flyToNextCountry };
    return { icon: "next", label: `Next${page?.next ? `: ${page.next.name}` : ""}`, go: enterNextDistrict };
  }

  function goOn() {
    leftovers.clear();
    if (!goal.isComing) wayOn().go();
  }

  const open = () => (goal.district || goal.isComing ? openSheet() : requests.countries.emit());
  onClicks(root, { "#open-goal": open, "#go-on": () => (leftovers.cells.length ? leftovers.clear() : goOn()) });
  bindKeys({ g: open, n: () => root.hidden || goOn() });
  requests.leftovers.on(showLeftovers);
  // Both come first: the outline lies under the map's names, and the shade under other players' cursors.
  renderer.prints.unshift((context, frame, lod) => {
    if (lod === "mid" && goal.cells) paintOutline(context, frame, goal.cells.edges, WHITE);
  });
  renderer.layers.unshift((context, frame, lod) => {
    if (lod !== "close" || !goal.cells) return;
    if (goal.unfinished) paintShade(context, frame, goal.cells.edges);
    paintOutline(context, frame, goal.cells.edges, WHITE);
  });
  renderer.layers.push((context, frame, lod) => paintLeftovers(context, frame, lod, leftovers.cells));
  goal.changed.on(renderer.repaint);

  function update() {
    if (goal.isComing) return;
    const { area, district, page } = goal;
    // A map of one country would say "0 of 1" to the end.
    const tally =
      countries.atlas.length === 1 && districts.exist
        ? `${formatCount(districts.cleared.size)} of ${counted(planet.geography.district_count, "district")} cleared`
        : `${countries.clearedCount} of ${countries.atlas.length} ${districts.exist ? say`countries ` : ""}cleared`;
    const detail = district
      ? describeMinesLeft(district) || describeWorkLeft(district) || describeHolder(district)
      : (area && describeWorkLeft(area)) || tally;
    const next = district?.cleared && !crews.areIn(page?.next?.id ?? 0) ? page?.next : null;
    root.classList.toggle("cleared", area?.cleared === true);
    // After a knot, the obvious way on is to the next knot.
    button.classList.toggle("quiet", crews.knots.count > 0 && crews.taken.has(district?.id ?? 0));
    setTexts(root, {
      "#goal-name":
        area?.name ?? (!planet.canPlay ? say`Countries` : districts.exist ? "Pick a place" : say`Pick a country`),
      "#goal-where": district ? placesAround(district, countries).join(", ") : "",
      "#goal-percent": area ? percentOf(area) : "",
      "#goal-detail": detail,
      "#next-name": next?.name ?? "",
    });
    setShare(
      partOf(root, "#goal-bar"),
      area ? progressOf(area) : countries.clearedCount / (countries.atlas.length || 1),
    );
    showStars(partOf(root, "#goal-stars"), page);

    const [isMarked, { icon, label }] = [leftovers.cells.length > 0, wayOn()];
    if (!isMarked) withdraw(aboutMarks);
    partOf(root, "#go-on-words").hidden = !next;
    setIcon(button, icon);
    button.classList.toggle("on", isMarked);
    for (const name of ["aria-label", "title"]) setAttribute(button, name, isMarked ? "Hide the marks" : label);
  }
  const facts = () => [
    goal.isComing,
    goal.area,
    goal.page,
    leftovers.cells.length > 0,
    countries.clearedCount,
    countries.atlas.length === 1 && districts.cleared.size,
    crews.report,
    crews.knots.count,
    crews.taken.size,
    planet.canPlay,
  ];
  gameChanged.on(whenChanged(facts, update));
}
