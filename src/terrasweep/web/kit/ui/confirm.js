// The question before something is deleted for good.

import { html, partOf, sentenceOf, setText } from "./dom.js";

/**
 * Says what goes and what stays, and runs `work` if the player agrees. Enter and Esc both keep things as they are.
 * @param {{ noun: string, goes: string, stays: string, verb?: string }} subject
 * @param {() => Promise<unknown>} work If it fails, the dialog stays open and says why.
 */
export function confirmDeletion({ noun, goes, stays, verb = "Delete" }, work) {
  const dialog = /** @type {HTMLDialogElement} */ (
    html`
    <dialog id="confirm" role="alertdialog" aria-labelledby="confirm-title" aria-describedby="confirm-terms">
      <header><h2 id="confirm-title"></h2></header>
      <form class="body" method="dialog">
        <dl id="confirm-terms"><dt>Goes for good</dt><dd class="goes"></dd><dt>Stays</dt><dd class="stays"></dd></dl>
        <p role="alert"></p>
        <div class="actions">
          <button class="button primary" autofocus>Keep</button>
          <button class="button danger" type="button"></button>
        </div>
      </form>
    </dialog>`
  );
  const texts = { h2: `${verb} ${noun}?`, ".goes": goes, ".stays": stays, ".danger": verb };
  for (const [selector, text] of Object.entries(texts)) setText(partOf(dialog, selector), text);

  const form = partOf(dialog, "form");
  partOf(dialog, ".danger").addEventListener("click", async ({ detail: clicks }) => {
    // The system's double click can be slower than the page's, and its second half was meant for what opened this.
    if (clicks > 1) return;
    form.inert = true;
    try {
      await work();
      dialog.close();
    } catch (error) {
      form.inert = false;
      setText(partOf(dialog, "[role=alert]"), sentenceOf(error));
      partOf(dialog, ".primary").focus();
    }
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
