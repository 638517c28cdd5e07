// Shares a link.

import { hasFingers } from "../preferences.js";
import { toast } from "./notices.js";

/**
 * Hands a link to a phone's share sheet, or else to the clipboard.
 * @type {(url: string, sentences: { copied: string, failed: string }, say?: (sentence: string) => void) => Promise<void>}
 */
export async function shareLink(url, { copied, failed }, say = toast) {
  try {
    // Optional: without a share sheet, the clipboard takes the link.
    if (hasFingers() && navigator.share) return await navigator.share({ title: "Terrasweep", url });
    await navigator.clipboard.writeText(url);
    say(copied);
  } catch (error) {
    // A page served without TLS has no clipboard.
    const wasCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!wasCancelled) say(failed);
  }
}
