// Draws a name in an atlas's hierarchy: capitals for states, italics for nature.

/** @import { Label } from "./names.js" */
/** @import { Pen } from "./print.js" */
/** @import { SheetOrder } from "./print-worker.js" */
import { LINE_HEIGHT } from "./names.js";

const SANS = '"Helvetica Neue", Arial, Roboto, sans-serif';
const SERIF = 'Georgia, "Noto Serif", P052, serif';

/** @typedef {[ink: string, halo: string]} Inks */
/** @typedef {{ face: string, family: string, day: Inks, night: Inks, dot?: number }} Style With no dot, its letters are spaced out. */

const PAPER = "#fffdf2d8";
const NIGHT = "#0b121ad0";
/** @type {Style} */
const WATER = { face: "italic", family: SERIF, day: ["#b4dcf2", "#12395c90"], night: ["#7ea9c6", "#0e162090"] };
/** @type {Record<string, Style>} */
const STYLES = {
  ocean: { ...WATER, day: ["#86b4d4", "#12395c00"], night: ["#5c86a4", "#0e162000"] },
  sea: WATER,
  river: { face: "italic 600", family: SERIF, day: ["#124f8c", "#f0faffa8"], night: ["#8cc4ee", NIGHT] },
  landform: { face: "italic 600", family: SERIF, day: ["#54320f", "#fff6dc98"], night: ["#d6bd94", NIGHT] },
  country: { face: "bold", family: SANS, day: ["#3f1c38", PAPER], night: ["#f3d9ea", NIGHT] },
  island: { face: "bold", family: SANS, day: ["#f3e6ee", "#12395cb0"], night: ["#d9c4d3", NIGHT] },
  province: { face: "", family: SANS, day: ["#4f3149", "#fffdf290"], night: ["#bfaabb", NIGHT] },
  city: { face: "bold", family: SANS, day: ["#1b1d20", PAPER], night: ["#f4f6f8", NIGHT], dot: 3 },
  town: { face: "", family: SANS, day: ["#1b1d20", PAPER], night: ["#dbe1e6", NIGHT], dot: 2.25 },
};

/** @type {(context: Pen, label: Label, order: SheetOrder) => void} The pen's origin is the label's point. */
export function drawLabel(context, label, { pixelRatio, isDark }) {
  const { size, length, dx } = label;
  const style = STYLES[label.kind];
  const [ink, halo] = isDark ? style.night : style.day;
  context.scale(pixelRatio, pixelRatio);
  if (style.dot) drawDot(context, style.dot);
  context.translate(dx, label.dy);
  context.rotate((label.angle * Math.PI) / 180);
  context.font = `${style.face} ${size}px ${style.family}`;
  Object.assign(context, { fillStyle: ink, strokeStyle: halo, lineWidth: 3, lineJoin: "round" });

  const lines = label.text.split("\n");
  const widths = lines.map((line) => context.measureText(line).width);
  const rooms = lines.map((line, at) => (length - widths[at]) / Math.max(line.length - 1, 1));
  const spacing = style.dot ? 0 : Math.max(Math.min(...rooms), 0);
  const runs = lines.flatMap((line, at) => {
    const width = Math.min(widths[at] + spacing * (line.length - 1), length);
    const baseline = ((at - (lines.length - 1) / 2) * LINE_HEIGHT + 0.35) * size;
    // A town's name keeps to its dot, if the font leaves some of its room unused.
    const x = -width / 2 - (style.dot ? (Math.sign(dx) * (length - width)) / 2 : 0);
    const y = Math.round(baseline * pixelRatio) / pixelRatio;
    return (spacing ? [...line] : [line]).map((text, letter) => ({
      text,
      x: letter
        ? x + context.measureText(line.slice(0, letter + 1)).width - context.measureText(text).width + letter * spacing
        : x,
      y,
    }));
  });
  for (const { text, x, y } of runs) context.strokeText(text, x, y, length);
  for (const { text, x, y } of runs) context.fillText(text, x, y, length);
}

/** @type {(context: Pen, radius: number) => void} */
function drawDot(context, radius) {
  context.beginPath();
  context.arc(0, 0, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: "#fffdf2", strokeStyle: "#1b1d20", lineWidth: radius * 0.45 });
  context.fill();
  context.stroke();
}
