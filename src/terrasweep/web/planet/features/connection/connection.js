// Says what keeps moves or a flood waiting and which moves were given up, and leaves the page once its planet or player is gone.

/** @import { Scene } from "../../scene.js" */
import { forgetWorld } from "../../../kit/storage.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, partOf, setText } from "../../../kit/ui/dom.js";
import { sayFarewell } from "../../../kit/ui/farewell.js";
import { describeLink } from "../../../kit/ui/sentences.js";
import { addTo } from "../../shell.js";
import { describeGivenUp } from "./given-up.js";

/** A flood that has opened nothing for this long is waiting for the server to get to it. */
const FLOOD_WAITS_MS = 3000;
const FLOOD_WAITS = "The flood is waiting its turn, and will go on by itself.";

const givenUpMarkup = () => html`
  <div id="given-up" class="notice" hidden><p></p><button class="button" type="button">OK</button></div>`;

/** @param {Scene} scene */
export function mount({ planet, rules, canvas, viewChanged, refresh }) {
  const notice = addTo("status", html`<p id="connection" class="notice"></p>`, -3);
  const givenUp = addTo("status", givenUpMarkup(), -2);
  // It stays until it is read, as moves are often given up while nobody is looking.
  partOf(givenUp, "button").addEventListener("click", () => {
    planet.moves.acknowledge();
    canvas.focus();
  });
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

  function update() {
    const { link, moves } = planet;
    const wait = describeLink(link, moves.outbox);
    const caution = wait && moves.needsTab ? " Keep this tab open." : "";
    setText(notice, wait + caution || (floodWaits ? FLOOD_WAITS : ""));
    notice.classList.toggle("urgent", !["live", "connecting"].includes(link) || moves.outbox.delay === "unsaved");
    givenUp.hidden = moves.givenUp.length === 0;
    setText(partOf(givenUp, "p"), describeGivenUp(moves.givenUp));
  }
  const facts = () => {
    const { link, moves } = planet;
    const wait = describeLink(link, moves.outbox);
    return [link, wait, wait && moves.needsTab, moves.outbox.delay, floodWaits, String(moves.givenUp)];
  };
  viewChanged.on(followFlood);
  viewChanged.on(whenChanged(facts, update));
  planet.ended.on((what) => {
    if (what === "season") return location.reload();
    if (rules.hasOwner) forgetWorld(planet.world.id);
    sayFarewell(what === "player" ? "cookie" : what);
  });
}
