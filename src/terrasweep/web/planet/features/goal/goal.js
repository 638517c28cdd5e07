// The HUD's line on the area that the player is working on, and the way on: to what is left of it, or to the next.

/** @import { Scene } from "../../scene.js" */
/** @import { Area } from "../../state/areas.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { html, partOf, sentenceOf, setAttribute, setIcon, setShare } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo, onClicks, setTexts } from "../../shell.js";
import { describeWorkLeft, percentOf, progressOf } from "../../state/areas.js";
import { paintLeftovers } from "./marks.js";
import { listenToRequests } from "./travel.js";

const markup = () => html`
  <div id="goal" class="panel">
    <button id="open-countries" type="button" title="Countries (C)" aria-haspopup="dialog">
      <svg aria-hidden="true"><use href="/page/icons.svg#list"/></svg>
      <strong id="goal-name"></strong>
      <span id="goal-detail"></span>
      <span id="goal-percent"></span>
      <span id="goal-bar" class="bar"></span>
    </button>
    <button id="go-on" type="button" aria-keyshortcuts="n"><svg aria-hidden="true"><use href="/page/icons.svg#next"/></svg></button>
  </div>`;

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, goal, camera, flights, renderer, requests, buttons, gameChanged, bindKeys } = scene;
  listenToRequests(scene);
  const [{ countries }, { leftovers }] = [planet, goal];
  const root = addTo("top-middle", markup());
  const button = partOf(root, "#go-on");
  root.hidden = countries.atlas.length === 0;
  buttons.set("leftovers", button);

  /** @param {Area} asked */
  async function showLeftovers(asked) {
    try {
      const { cells, more } = await leftovers.mark(asked.id, camera.centreCell);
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
      toast(`${area.name}${left && `: ${left}`}. Gold marks the ${more ? "nearest " : ""}cells that may be safe.`);
    } catch (error) {
      toast(sentenceOf(error));
    }
  }

  function goOn() {
    leftovers.clear();
    if (goal.unfinished) return showLeftovers(goal.unfinished);
    const next = countries.nextFrom(camera, camera.grid);
    if (!next) return toast("Every country is cleared.");
    goal.choose(next);
    flights.landIn(next);
    toast(`Next: ${next.name}, ${counted(next.land_cells, "cell")}.`);
  }

  onClicks(root, {
    "#open-countries": () => requests.countries.emit(),
    "#go-on": () => (leftovers.cells.length ? leftovers.clear() : goOn()),
  });
  bindKeys({ n: () => root.hidden || goOn() });
  requests.leftovers.on(showLeftovers);
  renderer.layers.push((context, frame, lod) => paintLeftovers(context, frame, lod, leftovers.cells));
  goal.changed.on(renderer.repaint);
  gameChanged.on(() => {
    const { area, unfinished } = goal;
    root.classList.toggle("cleared", area?.cleared === true);
    setTexts(root, {
      "#goal-name": area?.name ?? (planet.canPlay ? "Pick a country" : "Countries"),
      "#goal-percent": area ? percentOf(area) : "",
      "#goal-detail":
        (area && describeWorkLeft(area)) || `${countries.clearedCount} of ${countries.atlas.length} cleared`,
    });
    setShare(partOf(root, "#goal-bar"), area ? progressOf(area) : countries.clearedCount / (countries.all.length || 1));

    const isMarked = leftovers.cells.length > 0;
    const label = isMarked ? "Hide the marks" : unfinished ? "Show what is left" : "Fly to a small country nearby";
    setIcon(button, unfinished ? "target" : "next");
    button.classList.toggle("on", isMarked);
    for (const name of ["aria-label", "title"]) setAttribute(button, name, label);
  });
}
