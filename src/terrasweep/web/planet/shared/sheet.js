// The season's sheet, to which features add pages. Each page has a tab.

import { addSheet, html, setAttribute } from "../../kit/ui/dom.js";
import { addTo, setTexts } from "../shell.js";

export class SeasonSheet {
  dialog = addSheet(html`
    <dialog id="community" class="side" aria-labelledby="community-title">
      <header><h2 id="community-title"></h2></header>
      <div class="tabs" data-slot="season-tabs"></div>
    </dialog>`);
  /** @type {{ page: HTMLElement, tab: HTMLElement }[]} */
  #pages = [];

  /** @param {string} title */
  constructor(title) {
    setTexts(this.dialog, { h2: title });
  }

  /** @param {HTMLElement} page */
  shows(page) {
    return this.dialog.open && !page.hidden;
  }

  /**
   * Returns what opens the sheet at that page.
   * @param {HTMLElement} page A `section` with an id. Its `aria-label` names its tab.
   * @param {number} order Lower comes first.
   * @param {() => void} fill Called each time that the page is turned to.
   */
  addPage(page, order, fill) {
    const tab = Object.assign(html`<button type="button"></button>`, {
      id: `show-${page.id}`,
      textContent: page.ariaLabel,
    });
    const open = () => {
      for (const each of this.#pages) {
        each.page.hidden = each.page !== page;
        setAttribute(each.tab, "aria-pressed", each.page === page);
      }
      if (!this.dialog.open) this.dialog.showModal();
      tab.focus();
      fill();
    };
    addTo("season-tabs", tab, order).addEventListener("click", open);
    this.dialog.append(page);
    this.#pages.push({ page, tab });
    return open;
  }
}
