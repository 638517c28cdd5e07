// The hint line. It teaches each control when the board first calls for it, and points at where to use it.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Advice } from "./advice.js" */
import { StoredValue } from "../../../kit/storage.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, setText } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo } from "../../shell.js";
import { adviceFor, FIND_KNOT, FLAG_WARNING, JUDGED_FLAGS, KNOT, KNOT_TOOLS, LANDING, NEXT } from "./advice.js";
import { Lessons } from "./lessons.js";

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, rules, goal, camera, toolbox, digging, cards, buttons } = scene;
  const hint = addTo("advice", html`<p id="hint" class="panel"></p>`);
  const beacon = addTo("over-map", html`<div id="beacon" hidden></div>`);
  const lessons = new Lessons(new StoredValue("localStorage", "lessons"));
  /** @type {Advice} */
  let advice = { text: "" };
  /** @type {Point | null} */
  let lastMove = null;
  let hasWarnedOfFlags = false;
  let hasDug = !planet.isFirstDig;

  function placeBeacon() {
    beacon.hidden = !advice.cell || !camera.canAim;
    if (!advice.cell) return;
    const { x, y } = camera.pointOf(advice.cell);
    beacon.style.translate = `${x}px ${y}px`;
    beacon.style.setProperty("--cell", `${camera.zoom}px`);
  }

  const showAdvice = whenChanged(
    () => [advice.text, advice.button, advice.cell, buttons.size],
    () => {
      setText(hint, advice.text);
      for (const [name, button] of buttons) button.classList.toggle("suggested", name === advice.button);
      placeBeacon();
    },
  );
  camera.moved.on(() => advice.cell && placeBeacon());
  scene.viewChanged.on(() => {
    if (goal.leftovers.cells.length) lessons.learn("leftovers");
    const isQuiet = !toolbox.armed && cards.some((shows) => shows());
    advice = isQuiet ? { text: "" } : adviceFor(scene, lessons, lastMove);
    if (advice.lesson === JUDGED_FLAGS) hasWarnedOfFlags = true;
    if (advice.lesson === KNOT) lessons.learn(FIND_KNOT);
    showAdvice();
  });
  planet.answered.on(({ op }, { result }, spot) => {
    lastMove = spot;
    if (result === "nothing") return;
    lessons.learn(result === "chest" ? result : op);
    if (op === "flag" && rules.judgesFlags) lessons.learn(JUDGED_FLAGS);
    if (op === "land" && hasDug) lessons.learn(LANDING);
    hasDug = true;
    if (advice.lesson) lessons.ignore(advice.lesson);
  });
  planet.crews.untiedByHand.on(() => {
    lessons.learn(lessons.has(KNOT) ? KNOT_TOOLS : KNOT);
    lessons.learn(FIND_KNOT);
  });
  scene.requests.enter.on(() => goal.district?.cleared && lessons.learn(NEXT));
  // Where flags are judged, a first one is held back if no hint has yet said what is at stake.
  digging.flagChecks.push(() => {
    if (!rules.judgesFlags || !planet.canPlay || hasWarnedOfFlags || lessons.has(JUDGED_FLAGS)) return true;
    hasWarnedOfFlags = true;
    toast(`${FLAG_WARNING} If you are sure, flag it again.`);
    return false;
  });
}
