// The link that invites a friend to a planet. Its code follows the `#`, which no server, log or chat's preview is sent.

/** @import { Camera } from "../map/camera.js" */
import { ensurePlayer, oneTabAtATime, post, RefusedError, UnreachableError } from "../../kit/net/api.js";
import { addressOf, linkToView } from "./address.js";

/** @type {(worldId: string, code: string, camera: Camera) => string} The friend arrives at the camera's view. */
export const invitationLink = (worldId, code, camera) =>
  location.origin + linkToView(worldId, camera).replace("#", `&invited#${code}/`);

/**
 * Joins the planet if the address is an invitation, and then takes the code out of the address.
 * It fails, and keeps the code, where trying again may help.
 * @type {(worldId: string) => Promise<string>} Why the invitation was refused, or "".
 */
export async function acceptInvitation(worldId) {
  if (!new URLSearchParams(location.search).has("invited")) return "";
  const [code, ...view] = location.hash.slice(1).split("/");
  await oneTabAtATime(ensurePlayer);
  const refusal = await post(`/api/worlds/${worldId}/join`, { code }).then(
    () => "",
    (error) => {
      if (error instanceof UnreachableError || !(error instanceof RefusedError) || error.status === 429) throw error;
      return error.message;
    },
  );
  history.replaceState(null, "", `${addressOf(worldId)}#${view.join("/")}`);
  return refusal;
}
