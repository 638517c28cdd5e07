// The dialog that gives the owner a link to invite by, and lists a planet's people, to fly to, remove or leave.

/** @import { Person } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Company } from "./company.js" */
import { formatCount, formatDay } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { post, remove } from "../../../kit/net/api.js";
import { confirmDeletion } from "../../../kit/ui/confirm.js";
import { addSheet, html, partOf, sentenceOf } from "../../../kit/ui/dom.js";
import { isolated } from "../../../kit/ui/names.js";
import { openProfile } from "../../../kit/ui/profile.js";
import { shareLink } from "../../../kit/ui/share.js";
import { invitationLink } from "../../input/invitation.js";
import { askToLeave } from "../../input/leaving.js";
import { onClicks, setTexts } from "../../shell.js";
import { removeGuest } from "../../state/api.js";
import { swatchOf } from "./badge.js";

const markup = () => html`
  <dialog id="friends" aria-labelledby="friends-title">
    <header><h2 id="friends-title">Friends</h2></header>
    <div class="body">
      <section id="invitation">
        <p id="invitation-terms"></p>
        <input id="invitation-link" readonly aria-label="The link that invites">
        <div class="actions">
          <button id="invite" class="button primary" type="button"></button>
          <button id="withdraw" class="button" type="button">Withdraw</button>
        </div>
      </section>
      <p id="friends-note" role="status"></p>
      <section>
        <h3 id="people-title"></h3>
        <ul id="people"></ul>
      </section>
      <button id="leave-planet" class="button" type="button" aria-haspopup="dialog">Leave this planet</button>
    </div>
  </dialog>`;

const rowMarkup = () => html`
  <li>
    <div><strong><bdi></bdi></strong><span></span></div>
    <button class="close rename" type="button" title="Change your name" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#person"/></svg></button>
    <button class="close visit" type="button" title="Go to where they dig"><svg aria-hidden="true"><use href="/page/icons.svg#pin"/></svg></button>
    <button class="close remove" type="button" title="Remove from this planet" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#bin"/></svg></button>
  </li>`;

/** @type {(scene: Scene, company: Company) => () => void} Returns what opens it. */
export function addDialog({ planet, camera, flights }, company) {
  const dialog = addSheet(markup());
  const [worldId, [linkField]] = [planet.world.id, dialog.querySelectorAll("input")];
  /** @param {unknown} note A sentence, or an error. */
  function say(note) {
    setTexts(dialog, { "#friends-note": sentenceOf(note) });
    partOf(dialog, "#friends-note").classList.toggle("problem", note instanceof Error);
  }

  /** @param {Person} person */
  function rowFor(person) {
    const { id, name, level, xp } = person;
    const [row, isSelf] = [rowMarkup(), id === planet.playerId];
    const facts = [person.is_owner && "Owner", `Level ${level}`, `${formatCount(xp)} XP`];
    facts.push(isSelf ? "you" : person.is_online ? "here now" : "away");
    setTexts(row, { bdi: name, span: facts.filter(Boolean).join(" · ") });
    partOf(row, "strong").prepend(swatchOf(id));
    row.classList.toggle("away", !person.is_online);
    const offered = { ".rename": isSelf, ".visit": !isSelf && person.cell, ".remove": !isSelf && !planet.isGuest };
    onClicks(row, {
      ".rename": () => {
        dialog.close();
        openProfile({ id, name });
      },
      ".visit": () => {
        dialog.close();
        if (person.cell) flights.flyInTo(fromPair(person.cell));
      },
      ".remove": () => askToRemove(person),
    });
    for (const [selector, isOffered] of Object.entries(offered)) {
      const button = partOf(row, selector);
      button.ariaLabel = `${button.title}: ${name}`;
      button.hidden = !isOffered;
    }
    return row;
  }

  /** @param {Person} guest */
  function askToRemove({ id, name }) {
    const subject = {
      verb: "Remove",
      noun: "guest",
      goes: `${isolated(name)}'s place on this planet, and your invitation link, so that they cannot come back by it.`,
      stays: "What they dug, and your other guests. You can make a new link.",
    };
    confirmDeletion(subject, () => removeGuest(worldId, id).then(() => company.refresh()));
  }

  function show() {
    const { people, most, invitation } = company;
    const terms = invitation
      ? `Anyone with this link can join until ${formatDay(invitation.expires_at * 1000)}. The link in the address bar only watches.`
      : "Send friends a link, and dig this planet together. Each has their own hit points and XP, and the crews are everyone's.";
    setTexts(dialog, {
      "#invitation-terms": terms,
      "#invite": invitation ? "Share the link" : "Invite friends",
      "#people-title": most ? `On this planet: ${people.length} of ${most}` : "",
    });
    linkField.value = invitation ? invitationLink(worldId, invitation.code, camera) : "";
    linkField.hidden = partOf(dialog, "#withdraw").hidden = !invitation;
    partOf(dialog, "#invitation").hidden = planet.isGuest;
    partOf(dialog, "#leave-planet").hidden = !planet.isGuest;
    partOf(dialog, "#people").replaceChildren(...people.map(rowFor));
    if (!planet.canPlay) dialog.close();
  }

  /** A browser shares only right after a press, so an open invitation is shared first, and renewed meanwhile. */
  async function invite() {
    const renewal = post(`/api/worlds/${worldId}/invites`, {}).then(() => company.refresh());
    if (!company.invitation) await renewal;
    linkField.select();
    const sentences = { copied: "The link is copied. Send it to your friends.", failed: "Copy the link above." };
    await Promise.all([shareLink(linkField.value, sentences, say), renewal]);
  }

  async function withdraw() {
    await remove(`/api/worlds/${worldId}/invites`, 404);
    await company.refresh();
    partOf(dialog, "#invite").focus();
    say("The link no longer lets anyone in. Your guests stay.");
  }

  onClicks(dialog, {
    "#invitation-link": () => linkField.select(),
    "#invite": () => invite().catch(say),
    "#withdraw": () => withdraw().catch(say),
    "#leave-planet": () => askToLeave(worldId, () => location.assign("/")),
  });
  company.listed.on(() => dialog.open && show());
  return () => {
    say("");
    dialog.showModal();
    show();
    company.refresh().catch(say);
  };
}
