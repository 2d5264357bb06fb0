// Lists whose rows open a call's transcript.

import { byId, counted, el } from "../dom.js";

const VERDICTS = { true: ["good", "Found it"], false: ["bad", "Did not"], null: ["", "Not rated"] };

const when = (seconds) => {
  return new Date(seconds * 1000).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
};
const row = (onclick, ...cells) => el("li", {}, el("button", { type: "button", onclick }, cells));
const words = (text) => el("span", { class: "words", dir: "auto" }, text);

export function callRow({ session, began, success, turns, opening }, open) {
  const [tone, verdict] = VERDICTS[success];
  return row(
    () => open(session),
    el("span", { class: "when hint" }, when(began)),
    words(opening || "(no words)"),
    el("span", { class: "hint" }, counted(turns, "turn")),
    el("span", { class: `badge ${tone}` }, verdict),
  );
}

export function tallies(items, open) {
  if (!items.length) return el("p", { class: "none hint" }, "None in this period.");
  const tally = ({ text, calls, session }) => {
    return row(() => open(session), words(text), el("span", { class: "hint" }, counted(calls, "call")));
  };
  return el("ol", { class: "rows tallies" }, items.map(tally));
}

export function showTranscript({ began, turns }) {
  const line = (kind, speaker, text, act) => {
    return el(
      "li",
      { class: kind },
      el("b", {}, speaker),
      el("p", { dir: "auto" }, text, act && el("code", {}, act)),
    );
  };
  const lines = turns.flatMap(({ turn, caller, guide, act }) => [
    ...(turn ? [line("caller", "Caller", caller || "(no words)")] : []),
    line("guide", "Guide", guide, act),
  ]);
  byId("transcript-title").textContent = `Call of ${when(began)}`;
  byId("lines").replaceChildren(...lines);
  byId("transcript").showModal();
}
