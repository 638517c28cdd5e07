// A counter of seven-segment digits.

const SVG = "http://www.w3.org/2000/svg";
const [DIGIT_WIDTH, DIGIT_HEIGHT, GAP] = [18, 32, 5];

/** Clockwise from the top, and then the middle. */
const SEGMENTS = {
  a: "1,0 17,0 13,4 5,4",
  b: "18,1 18,14.5 17,15.5 14,13 14,5",
  c: "18,31 18,17.5 17,16.5 14,19 14,27",
  d: "1,32 17,32 13,28 5,28",
  e: "0,31 0,17.5 1,16.5 4,19 4,27",
  f: "0,1 0,14.5 1,15.5 4,13 4,5",
  g: "2,16 4.5,14 13.5,14 16,16 13.5,18 4.5,18",
};
const DIGITS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
const MINUS = "g";

/** @type {(count: number) => string} At least three places, as on the old counters. */
const format = (count) => (count < 0 ? `-${String(-count).padStart(2, "0")}` : String(count).padStart(3, "0"));

/** @type {(text: string) => SVGElement} */
function draw(text) {
  const picture = document.createElementNS(SVG, "svg");
  const width = text.length * (DIGIT_WIDTH + GAP) - GAP;
  picture.setAttribute("viewBox", `0 0 ${width} ${DIGIT_HEIGHT}`);
  picture.setAttribute("aria-hidden", "true");
  for (const [place, sign] of [...text].entries()) {
    const lit = DIGITS[Number(sign)] ?? MINUS;
    for (const [name, points] of Object.entries(SEGMENTS)) {
      const segment = picture.appendChild(document.createElementNS(SVG, "polygon"));
      segment.setAttribute("points", points);
      segment.setAttribute("transform", `translate(${place * (DIGIT_WIDTH + GAP)})`);
      segment.classList.toggle("lit", lit.includes(name));
    }
  }
  return picture;
}

/** @type {(counter: HTMLElement, count: number) => void} The text is for screen readers. */
export function showCount(counter, count) {
  const text = format(count);
  if (counter.textContent === text) return;
  const words = Object.assign(document.createElement("span"), { className: "unseen", textContent: text });
  counter.replaceChildren(draw(text), words);
}
