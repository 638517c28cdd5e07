/** @import { Camera } from "../../planet/map/camera.js" */

import { addressOf } from "../../planet/features/address.js";
import { hasFingers } from "../preferences.js";
import { toast } from "./notices.js";

/**
 * Hands a link to a phone's share sheet, or else to the clipboard.
 * @type {(url: string, sentences: { copied: string, failed: string }) => Promise<void>}
 */
export async function shareLink(url, { copied, failed }) {
  try {
    if (hasFingers() && navigator.share) return await navigator.share({ title: "Terrasweep", url });
    await navigator.clipboard.writeText(url);
    toast(copied);
  } catch (error) {
    // A page served without TLS has no clipboard.
    const wasCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!wasCancelled) toast(failed);
  }
}

/** @type {(worldId: string, camera: Camera) => Promise<void>} */
export const sharePlace = (worldId, camera) =>
  shareLink(`${location.origin}${addressOf(worldId)}#${camera.fragment}`, {
    copied: "A link to this place is copied.",
    failed: "The link could not be copied. The address bar has the same one.",
  });
