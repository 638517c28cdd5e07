// Fetches the fastest racers of the districts in view, and paints their names under the districts' towns.

/** @import { Champion } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { formatRaceTime } from "../../../kit/formats.js";
import { fromPair, tileOf } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { isolated } from "../../../kit/ui/names.js";
import { districtTags, tagOf } from "../../map/tags.js";

/** The server lists them by the tiles of this level. */
const LEVEL = 1;
const FRESH_MS = 60_000;
const MOST_TILES_KEPT = 64;
const COLOUR = "#ffe9a0";
/** In CSS pixels, which leaves room for the town's name. */
const BELOW = 12;

/** @param {Scene} scene */
export function showChampions({ renderer }) {
  /** @type {Map<number, { askedAt: number, champions: Champion[] }>} By tile, the oldest first. */
  const known = new Map();

  /** @param {number} key */
  function championsIn(key) {
    const { askedAt = -Infinity, champions = [] } = known.get(key) ?? {};
    if (performance.now() - askedAt < FRESH_MS) return champions;
    const [entry, { x, y }] = [{ askedAt: performance.now(), champions }, tileOf(key)];
    known.delete(key);
    known.set(key, entry);
    if (known.size > MOST_TILES_KEPT) known.delete([...known.keys()][0]);
    get(`/page/champions/${x}/${y}`)
      .then(
        (fetched) => {
          entry.champions = fetched;
          if (fetched.length || champions.length) renderer.repaint();
        },
        () => {}, // It is asked for again in a while.
      )
      .then(() => {
        // Only painting asks, so a map at rest would keep a name that has been beaten, banned or deleted.
        if (entry.champions.length) setTimeout(() => renderer.repaint(), FRESH_MS);
      });
    return champions;
  }

  renderer.layers.unshift((context, frame, lod) => {
    // From close up a name would hide cells that are being played.
    if (lod !== "mid") return;
    const layout = districtTags(context, frame);
    for (const key of new Set(frame.pieces(LEVEL, 0).map((piece) => piece.key))) {
      for (const { heart, name, seconds } of championsIn(key)) {
        const { x, y } = frame.middleOf(fromPair(heart));
        if (x < 0 || y < 0 || x > frame.width || y > frame.height) continue;
        const tag = tagOf(`♛ ${isolated(name)} ${formatRaceTime(seconds)}`, COLOUR, frame.pixelRatio);
        layout.put(tag, { x: x - tag.width / 2, y: y + BELOW * frame.pixelRatio });
      }
    }
  });
  renderer.repaint();
}
