// Says what keeps moves or a flood waiting, and leaves the page once its planet or player is gone.

/** @import { Scene } from "../../scene.js" */
import { forgetWorld } from "../../../kit/storage.js";
import { html, setText } from "../../../kit/ui/dom.js";
import { sayFarewell } from "../../../kit/ui/farewell.js";
import { describeLink } from "../../../kit/ui/sentences.js";
import { addTo } from "../../shell.js";

/** A flood that has opened nothing for this long is waiting for the server to get to it. */
const FLOOD_WAITS_MS = 3000;
const FLOOD_WAITS = "The flood is waiting its turn, and will go on by itself.";

/** @param {Scene} scene */
export function mount({ planet, rules, viewChanged, refresh }) {
  const notice = addTo("status", html`<p id="connection" class="notice"></p>`, -3);
  /** @type {number | null} How far a flood had got when it last moved. */
  let floodedTo = null;
  let floodWaits = false;
  let timer = 0;

  function followFlood() {
    const { flooding, revealed } = planet.world;
    if (flooding && revealed === floodedTo) return;
    [floodedTo, floodWaits] = [flooding ? revealed : null, false];
    clearTimeout(timer);
    if (!flooding) return;
    timer = setTimeout(() => {
      floodWaits = true;
      refresh();
    }, FLOOD_WAITS_MS);
  }

  viewChanged.on(() => {
    followFlood();
    const { link } = planet;
    const { outbox } = planet.moves;
    setText(notice, describeLink(link, outbox) || (floodWaits ? FLOOD_WAITS : ""));
    notice.classList.toggle("urgent", link !== "live" || outbox.delay === "unsaved");
  });
  planet.ended.on((what) => {
    if (what === "season") return location.reload();
    if (rules.hasOwner) forgetWorld(planet.world.id);
    sayFarewell(what === "player" ? "cookie" : what);
  });
}
