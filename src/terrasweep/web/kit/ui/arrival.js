// Carries the word that a transfer code has worked to the page that opens next.

/** @import { Point } from "../grid.js" */
import { StoredValue } from "../storage.js";
import { toast } from "./notices.js";

/** @type {StoredValue<{ sentence: string, cell: Point | null }>} */
export const arrival = new StoredValue("localStorage", "arrival");

/** Says who the browser now plays as, once. Returns where they were digging in this world, if that is known. */
export function greetArrival() {
  const note = arrival.read();
  if (!note) return null;
  arrival.remove();
  toast(note.sentence);
  return note.cell;
}
