// Says who has joined a planet or left it.

/** @import { Person } from "../../../kit/net/wire.js" */
import { isolated } from "../../../kit/ui/names.js";

/** @type {(before: Person[], after: Person[], ownId: string | null) => string} */
export function describeChange(before, after, ownId) {
  if (before.length === 0) {
    const owner = after.find(({ is_owner: isOwner }) => isOwner);
    return owner && owner.id !== ownId ? `You are a guest on ${isolated(owner.name)}'s planet.` : "";
  }
  if (after.length === 0) return "";
  /** @type {(some: Person[], others: Person[], deed: string) => string[]} */
  const tell = (some, others, deed) =>
    some.filter(({ id }) => !others.some((other) => other.id === id)).map(({ name }) => `${isolated(name)} ${deed}.`);
  return [...tell(after, before, "has joined"), ...tell(before, after, "is no longer on this planet")].join(" ");
}
