// Wires the page together for playing Classic.

/** @import { Rules } from "../kit/net/wire.js" */
/** @import { StartMatch } from "./seat.js" */
import { listenToKeys } from "../kit/input/keys.js";
import { onClick, setText } from "../kit/ui/dom.js";
import { InstantMatch } from "./game/instant.js";
import { KeptGame } from "./game/kept.js";
import { RankedMatch } from "./game/ranked.js";
import { areSameSettings } from "./game/settings.js";
import { Tickets } from "./game/tickets.js";
import { unsentWins } from "./game/unsent.js";
import { Seat } from "./seat.js";
import { Chooser } from "./ui/chooser.js";
import { Endings } from "./ui/endings.js";
import { setUpName } from "./ui/name.js";
import { Result } from "./ui/result.js";
import { describeChoice, TopTens } from "./ui/top-tens.js";

/** @param {Rules} rules */
export async function play(rules) {
  const kept = new KeptGame("classic/game");
  const resumed = kept.resume();
  const chooser = new Chooser(rules, resumed?.choice ?? null);
  const topTens = new TopTens(rules, () => chooser.choice);
  await setUpName(({ id }) => {
    topTens.playerId = id;
    topTens.show();
  });

  const tickets = new Tickets();
  /** @type {(saved: any) => StartMatch} */
  const matchFrom = (saved) => (listener) =>
    chooser.choice.mode === "ranked"
      ? new RankedMatch(chooser.choice, listener, saved)
      : new InstantMatch(chooser.choice, rules, tickets, listener, saved);
  const seat = new Seat(matchFrom(resumed?.game ?? null));
  const result = new Result(seat.view);
  const endings = new Endings(result, topTens, rules);
  endings.bests = resumed?.bests;

  function restart() {
    endings.clear();
    seat.replace(matchFrom(null));
  }

  seat.updated.on(() => {
    const { choice } = seat.match;
    setText("game-title", describeChoice(choice, rules) + (choice.win_by_flags ? " · unscored" : ""));
  });
  seat.updated.on(
    kept.follow(() => seat.match.saved && { choice: seat.match.choice, game: seat.match.saved, bests: endings.bests }),
  );
  seat.otherWarning = () => endings.warning;
  seat.warned.on(() => result.bringIntoView());
  seat.ended.on((ending) => endings.show(seat.match, ending));
  for (const event of [tickets.changed, endings.changed]) event.on(() => seat.update());
  chooser.changed.on(() => {
    // Pressing the choice that already holds must not throw a game away.
    const { choice, position } = seat.match;
    const isSame = areSameSettings(choice, chooser.choice) && choice.mode === chooser.choice.mode;
    if (isSame && position.status === "playing") return;
    restart();
    topTens.show();
  });
  listenToKeys({ ...seat.keys, o: () => result.toggleOdds(), n: restart, F2: restart });
  onClick("restart", restart);
  addEventListener("online", () => seat.match.choice.mode === "instant" && tickets.order(seat.match.choice));
  if (!topTens.playerId) topTens.show();
  for (const win of unsentWins()) if (win.id !== resumed?.game?.deal?.id) endings.sendAgain(win);
  document.body.dataset.state = "playing";
  seat.update();
}
