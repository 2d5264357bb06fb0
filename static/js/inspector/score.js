// Marks both trackers against what the visitor meant, which is known when the page itself adds the noise.

import { pairsOf } from "../town.js";

const MOST_VALUES = 3;
const LEAST = 0.02;

export function likeliest(distribution = {}) {
  const ranked = Object.entries(distribution).sort(([, a], [, b]) => b - a);
  return ranked.filter(([, p]) => p >= LEAST).slice(0, MOST_VALUES);
}

/** The goals meant by the last of the turns, and how often each tracker's best value was right in noise. */
export function score(turns, baseline) {
  const meant = new Map();
  const tally = { goals: 0, buds: 0, top: 0 };
  let noisy = false;
  for (const [at, { said, reply }] of turns.entries()) {
    if (!said) continue;
    noisy ||= Boolean(said.meant);
    update(meant, said.meant ?? reply.understood?.[0]?.acts ?? [], turns[at - 1].reply.acts);
    for (const [slot, value] of noisy && baseline[at] ? meant : []) {
      tally.goals += 1;
      tally.buds += likeliest(reply.belief?.goals[slot])[0]?.[0] === value;
      tally.top += baseline[at][slot] === value;
    }
  }
  return { meant: noisy ? meant : new Map(), tally };
}

function update(meant, acts, prompt) {
  const has = (kind) => acts.some(({ act }) => act === kind);
  const stated = [...(has("affirm") ? pairsOf(prompt, "expl-conf") : []), ...pairsOf(acts, "inform")];
  const rejected = [...(has("negate") ? pairsOf(prompt, "expl-conf") : []), ...pairsOf(acts, "deny")];
  // A name or another kind of place starts a new search, and it is not clear which goals outlive it.
  const changes = (slot, value) =>
    slot === "name" || (slot === "type" && (meant.get(slot) ?? value) !== value);
  if (has("restart") || stated.some((pair) => changes(...pair))) meant.clear();
  if (stated.length) meant.delete("name");
  for (const [slot, value] of rejected) if (meant.get(slot) === value) meant.delete(slot);
  for (const [slot, value] of stated) meant.set(slot, value);
}
