// Draws the stars that mark cleared places. Each picture is drawn once, and then copied.

/** @import { Context } from "../../kit/paint/canvas.js" */
import { fit, offscreen } from "../../kit/paint/canvas.js";
import { circle } from "../../kit/paint/shapes.js";

const OUTLINE = "#5a2e04";
const MOST_KEPT = 96;
const MOST_SPARKLES = 24;
const RAYS = 12;
/** Seeds in a sunflower are this far round from each other, which spreads any number of them evenly. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();

/**
 * `draw` works in CSS pixels from the middle, and keeps within `reach` of it.
 * @type {(name: string, reach: number, pixelRatio: number, draw: (context: Context) => void) => HTMLCanvasElement}
 */
function picture(name, reach, pixelRatio, draw) {
  const key = `${name}@${pixelRatio}`;
  const known = kept.get(key);
  if (known) return known;
  const [context, half] = [offscreen(), Math.ceil(reach * pixelRatio)];
  fit(context, { width: 2 * half, height: 2 * half });
  context.setTransform(pixelRatio, 0, 0, pixelRatio, half, half);
  draw(context);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, context.canvas);
  return context.canvas;
}

/** @type {(context: Context, x: number, y: number, radius: number, points: number, waist: number) => void} */
function traceStar(context, x, y, radius, points, waist) {
  context.beginPath();
  for (let corner = 0; corner < 2 * points; corner++) {
    const [angle, reach] = [(corner * Math.PI) / points, corner % 2 ? radius * waist : radius];
    context.lineTo(x + Math.sin(angle) * reach, y - Math.cos(angle) * reach);
  }
  context.closePath();
}

/** @type {(context: Context, x: number, y: number, radius: number, colour?: string) => void} Gold, by default. */
function drawStar(context, x, y, radius, colour) {
  const gold = context.createLinearGradient(x, y - radius, x, y + radius);
  gold.addColorStop(0, "#fffbe0");
  gold.addColorStop(0.45, colour ?? "#ffd83d");
  gold.addColorStop(1, colour ?? "#f29b0c");
  traceStar(context, x, y, radius, 5, 0.54);
  Object.assign(context, { lineJoin: "round", lineWidth: 1.6 + radius / 9, strokeStyle: OUTLINE, fillStyle: gold });
  context.stroke();
  context.fill();
}

/** @type {(context: Context, reach: number, strength: number) => void} */
function fillWithGlow(context, reach, strength) {
  const glow = context.createRadialGradient(0, 0, 0, 0, 0, reach);
  glow.addColorStop(0, `rgb(255 244 190 / ${strength})`);
  glow.addColorStop(0.4, `rgb(255 208 64 / ${0.6 * strength})`);
  glow.addColorStop(1, "rgb(255 190 40 / 0)");
  context.fillStyle = glow;
  context.fill();
}

/** @type {(count: number, pixelRatio: number, colour?: string) => HTMLCanvasElement} A sunburst that grows with how many places it stands for. */
export function medal(count, pixelRatio, colour) {
  const radius = Math.min(6.5 + 3.2 * Math.sqrt(count), 21);
  const reach = 3.4 * radius;
  return picture(`medal ${count} ${colour}`, reach, pixelRatio, (context) => {
    circle(context, { x: 0, y: 0 }, reach);
    fillWithGlow(context, 0.75 * reach, 0.75);
    traceStar(context, 0, 0, reach, RAYS, 0.3);
    fillWithGlow(context, reach, 0.8);
    if (count === 1) return drawStar(context, 0, 0, radius, colour);
    const sparkles = Math.min(count, MOST_SPARKLES);
    context.fillStyle = "#fffdf0";
    for (let i = 0; i < sparkles; i++) {
      const [angle, away] = [i * GOLDEN_ANGLE, radius * (1.4 + (1.1 * i) / sparkles)];
      traceStar(context, Math.sin(angle) * away, Math.cos(angle) * away, 4.6 - (1.8 * i) / sparkles, 4, 0.3);
      context.fill();
    }
    drawStar(context, 0, 0, radius, colour);
    Object.assign(context, { fillStyle: OUTLINE, textAlign: "center", textBaseline: "middle" });
    context.font = `800 ${Math.round(4 + radius * 0.5)}px system-ui, sans-serif`;
    context.fillText(String(count), 0, radius * 0.1, radius * 1.1);
  });
}

/** @type {(radius: number, pixelRatio: number, colour?: string) => HTMLCanvasElement} */
export const smallStar = (radius, pixelRatio, colour) =>
  picture(`star ${radius} ${colour}`, radius + 2, pixelRatio, (context) => drawStar(context, 0, 0, radius, colour));

/** @type {(stars: number, pixelRatio: number) => HTMLCanvasElement} Stars side by side, on a plate that shows on gold. */
export const plaque = (stars, pixelRatio) =>
  picture(`plaque ${stars}`, 7 * stars + 5, pixelRatio, (context) => {
    context.roundRect(-6.5 * stars - 4, -9, 13 * stars + 8, 18, 9);
    context.fillStyle = `${OUTLINE}d8`;
    context.fill();
    for (let i = 0; i < stars; i++) drawStar(context, (2 * i + 1 - stars) * 6.5, 0.5, 6);
  });
