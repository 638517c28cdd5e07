// The question before a guest leaves a friend's planet.

import { confirmDeletion } from "../../kit/ui/confirm.js";
import { removeGuest } from "../state/api.js";

const SUBJECT = {
  verb: "Leave",
  noun: "planet",
  goes: "Your place on this planet. You need an invitation to come back.",
  stays: "What you dug there, and your level, in case you do.",
};

/** @type {(worldId: string, afterLeaving: () => void) => void} */
export const askToLeave = (worldId, afterLeaving) =>
  confirmDeletion(SUBJECT, () => removeGuest(worldId, "me").then(afterLeaving));
