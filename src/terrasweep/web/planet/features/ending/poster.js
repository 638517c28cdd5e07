// The picture to share: the map in gold, over the campaign's figures.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Story } from "./figures.js" */
import { fit, offscreen } from "../../../kit/paint/canvas.js";
import { GOLD, SPACE, WHITE } from "../../../kit/paint/palette.js";

/** The size that chats and feeds show whole. */
export const POSTER = { width: 1200, height: 630 };
/** @type {Rect} The part that no words cover. */
export const POSTER_MAP = { left: 0, top: 0, right: POSTER.width, bottom: 440 };

const MARGIN = 44;
const MUTED = "#a9c0d1";
const PIXEL_FONT = '"Press Start 2P", monospace';
const PLAIN_FONT = "system-ui, sans-serif";

/** @type {(context: Context, story: Story) => void} */
function paintWords(context, { title, route, recipe, credit, figures }) {
  const [left, right] = [MARGIN, POSTER.width - MARGIN];
  /** @type {(text: string, place: [x: number, y: number, room: number], font: string, colour: string, align: CanvasTextAlign) => void} */
  function write(text, place, font, fillStyle, textAlign) {
    Object.assign(context, { font, fillStyle, textAlign });
    context.fillText(text, ...place);
  }

  const shade = context.createLinearGradient(0, POSTER_MAP.bottom - 20, 0, POSTER_MAP.bottom + 66);
  shade.addColorStop(0, `${SPACE}00`);
  shade.addColorStop(1, SPACE);
  context.fillStyle = shade;
  context.fillRect(0, 0, POSTER.width, POSTER.height);

  write(title.toUpperCase(), [right, 502, 700], `32px ${PIXEL_FONT}`, "#5a2e04", "right");
  write(title.toUpperCase(), [right, 498, 700], `32px ${PIXEL_FONT}`, GOLD, "right");
  write(route, [right, 526, 700], `17px ${PLAIN_FONT}`, WHITE, "right");
  write(credit, [right, 24, right - left], `14px ${PLAIN_FONT}`, WHITE, "right");
  write("Terrasweep", [left, 498, 380], `24px ${PIXEL_FONT}`, WHITE, "left");
  write(recipe, [left, 526, 380], `17px ${PLAIN_FONT}`, MUTED, "left");
  context.fillStyle = `${GOLD}66`;
  context.fillRect(left, 541, right - left, 1);

  const room = (right - left) / figures.length;
  for (const [column, { value, label }] of figures.entries()) {
    const x = left + (column + 0.5) * room;
    write(value, [x, 582, room - 16], `800 27px ${PLAIN_FONT}`, WHITE, "center");
    write(label, [x, 606, room - 10], `16px ${PLAIN_FONT}`, MUTED, "center");
  }
}

/** @type {(story: Story, paintMap: (context: Context) => void) => Promise<File>} `paintMap` is called at once. */
export async function makePoster(story, paintMap) {
  const context = offscreen();
  fit(context, POSTER);
  paintMap(context);
  await document.fonts.load(`32px ${PIXEL_FONT}`).catch(() => {});
  paintWords(context, story);
  /** @type {Blob | null} */
  const picture = await new Promise((resolve) => context.canvas.toBlob(resolve));
  if (!picture) throw new Error("This browser could not make the picture.");
  return new File([picture], story.fileName, { type: picture.type });
}

/** @param {File} file */
export function download(file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  // Safari asks first, and reads the address only when the player agrees.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
