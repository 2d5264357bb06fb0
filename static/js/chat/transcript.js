// The conversation. Entries are only ever added, so that a screen reader says each once.

import { byId, el, percent } from "../dom.js";
import { pairsOf } from "../town.js";
import { venueCard } from "./venue.js";

const MARGIN = 12; // pixels

const log = byId("log");
let shown = [];

export function clearTranscript() {
  shown = [];
  log.replaceChildren();
}

export function showTranscript(call) {
  const entries = call.turns.length
    ? [...pastEntries(call), ...call.outbox.slice(0, 1).map(visitorEntry)]
    : [];
  const differs = shown.findIndex(({ key }, at) => key !== entries[at]?.key);
  if (differs >= 0) for (const { node } of shown.splice(differs)) node.remove();
  for (const { key, make } of entries.slice(shown.length)) shown.push({ key, node: log.appendChild(make()) });
  const waiting = call.outbox.slice(call.turns.length ? 1 : 0).map((said) => visitorEntry(said).make());
  byId("waiting").replaceChildren(...waiting);
}

/** As far down as keeps the start of the latest entry in view. */
export function scrollToEnd() {
  const latest = byId("waiting").lastElementChild ?? log.lastElementChild;
  if (latest && latest !== log.firstElementChild) byId("scroller").scrollTop = latest.offsetTop - MARGIN;
}

new ResizeObserver(scrollToEnd).observe(byId("scroller"));

function* pastEntries({ turns, location }) {
  let carded;
  for (const { said, reply } of turns) {
    if (said) yield visitorEntry(said);
    const fresh = pairsOf(reply.acts, "offer").length && reply.venue && reply.venue.id !== carded;
    if (fresh) carded = reply.venue.id;
    const make = () => entry("guide", "Guide: ", reply.text, fresh && venueCard(reply.venue, location));
    yield { key: `${reply.turn} ${reply.text}`, make };
  }
}

function visitorEntry({ caption, noise, written }) {
  const note = noise > 0 && el("small", {}, `through ${percent(noise)} noise`);
  return {
    key: `> ${caption}`,
    make: () => entry(written ? "visitor written" : "visitor", "You: ", caption, note),
  };
}

function entry(kind, speaker, text, extra) {
  const bubble = el("p", { class: "bubble", dir: "auto" }, text);
  return el("div", { class: `entry ${kind}` }, el("span", { class: "unseen" }, speaker), bubble, extra);
}
