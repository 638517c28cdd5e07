// The dialog with the player's name, the codes that carry a player to another device, and the way to leave for good.

/** @import { Identity } from "../net/api.js" */
import { deletePlayer, EARTH, fetchVisitor, post } from "../net/api.js";
import { confirmDeletion } from "./confirm.js";
import { byId, loadStyles, sentenceOf, setShown, setText, sheetById } from "./dom.js";
import { leaveAfter } from "./farewell.js";
import { isolated } from "./names.js";

/** @type {HTMLDialogElement | undefined} */
let dialog;

/**
 * Runs a form's work on submit, and shows the sentence that it returns or throws.
 * @type {(name: string, work: (typed: string) => Promise<string>) => void}
 */
function onSubmit(name, work) {
  const [form, note] = [byId(`${name}-form`, HTMLFormElement), byId(`${name}-note`, HTMLElement)];
  setText(note, "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    // A code works once, so a second press must not follow the first.
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      setText(note, await work(form.querySelector("input")?.value ?? ""));
      note.classList.remove("problem");
    } catch (error) {
      setText(note, sentenceOf(error));
      note.classList.add("problem");
    }
    form.ariaBusy = "false";
  };
}

const THE_PLAYER = {
  noun: "player",
  goes: "Your name, planets, XP, classic games and records, on every device. This browser forgets your best times and settings too.",
  stays: "Your digging on the shared Earth, without your name.",
};

/**
 * Sets up what both pages' dialogs have: the name, and deleting the player.
 * @type {(player: Identity | null, onRename?: (player: Identity) => void) => void}
 */
export function fillProfile(player, onRename) {
  byId("delete-player", HTMLElement).onclick = () => confirmDeletion(THE_PLAYER, () => leaveAfter(deletePlayer()));
  const nameField = byId("name", HTMLInputElement);
  nameField.value = player?.name ?? "";
  onSubmit("name", async (name) => {
    /** @type {Identity} */
    const renamed = await post("/api/players/me", { name }, "PATCH");
    nameField.value = renamed.name;
    onRename?.(renamed);
    return `Others now see you as ${isolated(renamed.name)}.`;
  });
}

/** @param {(player: Identity) => void} [onRename] */
export async function openProfile(onRename) {
  const [{ player }] = await Promise.all([fetchVisitor(), dialog ?? loadStyles("kit/ui/profile")]);
  dialog ??= sheetById("profile");
  for (const id of ["name-form", "transfer-form", "claim-warning", "delete-player"]) setShown(id, player !== null);
  setText("transfer-code", "");

  fillProfile(player, onRename);
  onSubmit("transfer", async () => {
    setText("transfer-code", (await post("/api/players/me/transfer", {})).code);
    return "It works once, within ten minutes. Whoever enters it plays as you, so keep it to yourself.";
  });
  onSubmit("claim", async (code) => {
    await post("/api/players/claim", { code });
    // A private planet that is open now belongs to the player who has just been replaced.
    if (new URLSearchParams(location.search).get("world")?.split("-")[0] === EARTH) location.reload();
    else location.assign("/");
    return "Signed in.";
  });
  if (!dialog.open) dialog.showModal();
}
