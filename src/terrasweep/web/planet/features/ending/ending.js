// The end of the game: a timelapse of the campaign, and then its figures. It plays once by itself, and again from the menu or a link.

/** @import { Scene } from "../../scene.js" */
import { StoredValue } from "../../../kit/storage.js";
import { html, MISSING_PART, sentenceOf } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo, setTexts } from "../../shell.js";

/** Fewer districts make no story. */
const LEAST_DISTRICTS = 3;
/** The last district gets its own cheer first, and a hand that is still digging comes to rest. */
const PAUSE_MS = 2500;

/** @param {Scene} scene */
export function mount(scene) {
  const { districts, geography } = scene.planet;
  if (!districts.exist) return;
  /** @type {StoredValue<boolean>} */
  const seen = new StoredValue("localStorage", `ending-seen/${scene.rules.storageName}`);
  const isFinished = () => districts.cleared.size === geography.district_count;
  let isOpen = false;

  async function open() {
    if (isOpen) return;
    isOpen = true;
    try {
      const { showEnding } = await import("./dialog.js").catch(() => Promise.reject(MISSING_PART));
      await showEnding(scene, () => seen.write(true));
    } catch (error) {
      toast(sentenceOf(error));
    }
    isOpen = false;
  }

  function openOnce() {
    if (seen.read()) return;
    if (isOpen || document.querySelector("dialog[open]")) setTimeout(openOnce, PAUSE_MS);
    else open();
  }

  const button = html`<button id="open-ending" class="button" type="button" aria-haspopup="dialog" hidden><svg aria-hidden="true"><use href="/page/icons.svg#play"/></svg><span></span></button>`;
  addTo("menu", button, 1).addEventListener("click", open);
  if (new URLSearchParams(location.search).has("timelapse")) open();
  districts.newlyCleared.on(() => {
    button.hidden = districts.cleared.size < LEAST_DISTRICTS && !isFinished();
    setTexts(button, { span: isFinished() ? "Watch the ending" : "The story so far" });
    if (isFinished()) setTimeout(openOnce, PAUSE_MS);
  });
}
