// The town's summary, and its slots and values as a visitor reads them.

import { capitalised } from "./dom.js";
import { api } from "./key.js";

export const town = {
  town: "",
  venues: 0,
  attribution: [],
  labels: {},
  goals: {},
  openers: [],
  locatable: false,
};

export async function refreshTown() {
  Object.assign(town, await api("GET", "town"));
}

/** Labels are worded for sentences: "a takeaway service". */
export const labelOf = (slot) => capitalised((town.labels[slot] ?? slot).replace(/^an? /, ""));

export function valueOf(slot, value) {
  if (slot === "stars" && /^\d$/.test(value)) return `${value}-star`;
  const special = new Map([
    ["dontcare", "I don’t mind"],
    ["true", "Yes"],
    ["false", "No"],
  ]);
  return special.get(value) ?? capitalised(value);
}

/** The slot and value pairs of the acts of one kind. */
export const pairsOf = (acts, kind) => acts.filter(({ act }) => act === kind).flatMap(({ slots }) => slots);
