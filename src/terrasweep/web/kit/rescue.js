// A browser does not ask again for a script or a style sheet that failed, so only a reload mends the page.
// This file imports nothing, and so runs whatever else is missing.

const RETRY_MS = 2000;

export async function reloadWhenServed() {
  document.body.dataset.state = "failed";
  const failure = /** @type {HTMLElement} */ (document.getElementById("failure"));
  failure.textContent = "A part of the page did not arrive. This page will try again by itself.";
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
