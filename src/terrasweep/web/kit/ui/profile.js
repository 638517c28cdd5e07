// The dialog with the player's name, the codes that carry a player to another device, and the way to leave for good.

/** @import { Player } from "../net/wire.js" */
import { deletePlayer, post } from "../net/api.js";
import { say } from "../words.js";
import { confirmDeletion } from "./confirm.js";
import { addSheet, byId, html, sentenceOf, setShown, setText } from "./dom.js";
import { leaveAfter } from "./farewell.js";
import { onSubmit } from "./forms.js";
import { isolated } from "./names.js";
import { toast } from "./notices.js";
import { enterCode } from "./transfer.js";

/** @type {HTMLDialogElement | undefined} */
let dialog;

const buildDialog = () => html`
  <dialog id="profile" aria-labelledby="profile-title">
    <header><h2 id="profile-title">You</h2></header>
    <div class="body">
      <form id="name-form">
        <h3><label for="name">Your name</label></h3>
        <p><span id="name-shows"></span> Up to 24 characters.</p>
        <input id="name" dir="auto" autocomplete="nickname" spellcheck="false" required>
        <button class="button primary" type="submit">Save</button>
        <p id="name-note" role="status"></p>
      </form>
      <form id="transfer-form">
        <h3>Play on another device</h3>
        <p>Get a code here, and enter it there. Both devices then have your planets and your XP.</p>
        <output id="transfer-code" aria-label="Your code"></output>
        <button class="button" type="submit">Get a code</button>
        <p id="transfer-note" role="status"></p>
      </form>
      <form id="claim-form">
        <h3><label for="claim-code">Enter a code</label></h3>
        <p id="claim-warning">It replaces this browser's player. If they have progress, you are asked first.</p>
        <input id="claim-code" placeholder="XXXX-XXXX-XXXX" aria-describedby="claim-warning" autocomplete="off" autocapitalize="characters" spellcheck="false" required>
        <button class="button" type="submit">Use code</button>
        <p id="claim-note" role="status"></p>
      </form>
      <button id="delete-player" type="button" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#bin"/></svg>Delete my player…</button>
    </div>
  </dialog>`;

const THE_PLAYER = {
  noun: "player",
  goes: "Your name, planets, XP, classic games and records, on every device. This browser forgets your best times and settings too.",
  stays: say`Your digging on the shared Earth, without your name.`,
};

/**
 * @param {Player | null} player Without one, it only takes a code.
 * @param {object} [options]
 * @param {(player: Player) => void} [options.onRename]
 * @param {string} [options.nameShows] A sentence on who sees the name.
 * @param {boolean} [options.hasCodes] Whether it gives and takes codes.
 */
export function openProfile(player, options = {}) {
  const { onRename, nameShows = say`Your friends and everyone on the shared Earth see it.`, hasCodes = true } = options;
  dialog ??= addSheet(buildDialog());
  for (const id of ["name-form", "claim-warning", "delete-player"]) setShown(id, player !== null);
  setShown("transfer-form", hasCodes && player !== null);
  setShown("claim-form", hasCodes);
  setText("name-shows", nameShows);
  setText("transfer-code", "");

  byId("delete-player", HTMLElement).onclick = () => confirmDeletion(THE_PLAYER, () => leaveAfter(deletePlayer()));
  const nameField = byId("name", HTMLInputElement);
  nameField.value = player?.name ?? "";
  onSubmit("name", async (name) => {
    /** @type {Player} */
    const renamed = await post("/api/players/me", { name }, "PATCH");
    nameField.value = renamed.name;
    onRename?.(renamed);
    return `Others now see you as ${isolated(renamed.name)}.`;
  });
  onSubmit("transfer", async () => {
    setText("transfer-code", (await post("/api/players/me/transfer", {})).code);
    return "It works once, within ten minutes. Whoever enters it plays as you, so keep it to yourself.";
  });
  onSubmit("claim", enterCode);
  if (!dialog.open) dialog.showModal();
}

/**
 * The button that opens it. The page writes the player's name in its `#own-name`.
 * @type {(title: string, open: () => Promise<void>) => HTMLElement}
 */
export function profileButton(title, open) {
  const button = html`<button id="open-profile" class="button" type="button" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#person"/></svg><bdi id="own-name"></bdi></button>`;
  button.title = title;
  button.addEventListener("click", () => open().catch((error) => toast(sentenceOf(error))));
  return button;
}
