/** @import { Camera } from "../core/camera.js" */
import { hasFingers } from "../core/preferences.js";
import { addressOf } from "./address.js";
import { toast } from "./notices.js";

/**
 * Hands a link to the place in view to a phone's share sheet, or else to the clipboard.
 * @type {(worldId: string, camera: Camera) => Promise<void>}
 */
export async function sharePlace(worldId, camera) {
  const url = `${location.origin}${addressOf(worldId)}#${camera.fragment}`;
  try {
    if (hasFingers() && navigator.share) return await navigator.share({ title: "Terrasweep", url });
    await navigator.clipboard.writeText(url);
    toast("A link to this place is copied.");
  } catch (error) {
    // A page served without TLS has no clipboard.
    const wasCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!wasCancelled) toast("The link could not be copied. The address bar has the same one.");
  }
}
