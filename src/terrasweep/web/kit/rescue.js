// The panel that says why a page will not open, and the reload that mends a page with a missing part.
// This file imports nothing, and so runs whatever else is missing.

const RETRY_MS = 2000;

const panel = Object.assign(document.createElement("section"), { className: "failed panel", role: "alert" });
panel.innerHTML = `
  <h2 id="failure-title"></h2>
  <p id="failure"></p>
  <nav class="actions">
    <a id="way-out" class="button primary"></a>
    <a id="way-to-earth" class="button" href="/?world=earth">Shared Earth</a>
    <a class="button" href="/classic">Classic</a>
  </nav>`;
const [heading, paragraph] = panel.children;
const [restart, earth, classic] = panel.querySelectorAll("a");
if (document.querySelector('meta[name="own-map"]')) earth.textContent = "Shared map";
document.body.append(panel);

/**
 * @typedef {object} Failure
 * @property {string} title
 * @property {string} sentence
 * @property {string} [wayOut] The label of a link that opens this game afresh.
 * @property {("earth" | "classic")[]} [offers] The other games that it links to. Both, by default.
 */

/** @param {Failure} failure Shows in the game's place, until the body's `data-state` changes. */
export function showFailure({ title, sentence, wayOut = "", offers = ["earth", "classic"] }) {
  document.body.dataset.state = "failed";
  // A screen reader would speak the same words again at each retry.
  if (heading.textContent !== title) heading.textContent = title;
  if (paragraph.textContent !== sentence) paragraph.textContent = sentence;
  Object.assign(restart, { href: location.pathname, textContent: wayOut, hidden: !wayOut });
  earth.hidden = !offers.includes("earth");
  classic.hidden = !offers.includes("classic");
}

/** Reloads the page once the server answers, as a browser never asks again for a script or a style sheet that failed. */
export async function reloadWhenServed() {
  const sentence = "A part of the page did not arrive. This page will try again by itself.";
  showFailure({ title: "Please wait", sentence });
  do await new Promise((resume) => setTimeout(resume, RETRY_MS * (1 + Math.random())));
  while (!(await fetch(location.href, { method: "HEAD" }).catch(() => null))?.ok);
  location.reload();
}

/** @param {HTMLLinkElement} link */
function isMissing({ sheet }) {
  try {
    return !sheet?.cssRules.length;
  } catch {
    return true;
  }
}

addEventListener("error", ({ target }) => target instanceof HTMLScriptElement && reloadWhenServed(), true);
if ([...document.querySelectorAll("link")].some((link) => link.rel === "stylesheet" && isMissing(link))) {
  reloadWhenServed();
}
