// What the visitor can tap in place of typing: openers, answers to the last question, and the verdict.

import { byId, el, icon } from "../dom.js";
import { pairsOf, town, valueOf } from "../town.js";

const box = byId("suggestions");

export function showSuggestions(call, actions) {
  const focused = box.contains(document.activeElement);
  const ready = call.last && !call.outbox.length;
  box.className = ready && !call.last.turn ? "suggestions openers" : "suggestions";
  box.replaceChildren(...(ready ? suggestions(call, actions) : []));
  // Not the text field, which would raise a phone's keyboard. Tab leads on to the next suggestions.
  if (focused) box.focus({ preventScroll: true });
}

function suggestions({ last, location }, { say, locate, rate }) {
  if (last.done) return [verdict(rate)];
  const lost = pairsOf(last.acts, "canthelp").some(([slot, value]) => slot === "near" && value === "here");
  const offerLocation = town.locatable && !location && isSecureContext && (lost || !last.turn);
  const locator = offerLocation ? [chip(locate, icon("pin"), "Use my location")] : [];
  if (lost) return locator;
  if (last.acts[0].act === "welcomemsg") {
    return [...town.openers.map((text) => chip(() => say(text, { text }), text)), ...locator];
  }
  return answers(last, location).map(([caption, act]) => {
    return chip(() => say(caption, { hypotheses: [{ act, score: 1 }] }), caption);
  });
}

function answers({ acts, venue }, location) {
  const has = (kind) => acts.some(({ act }) => act === kind);
  const inform = ([slot, value]) => [valueOf(slot, value), [{ act: "inform", slots: [[slot, value]] }]];
  const asked = pairsOf(acts, "request")[0]?.[1];
  const [unmet] = pairsOf(acts, "canthelp")[0] ?? [];
  if (has("expl-conf") || has("confirm-domain"))
    return [
      ["Yes", "affirm()"],
      ["No", "negate()"],
    ];
  if (has("select")) return pairsOf(acts, "select").map(inform);
  if (asked in town.goals && asked !== "name") {
    const here = asked === "near" && location ? ["here"] : [];
    return [...here, ...town.goals[asked].common, "dontcare"].map((value) => inform([asked, value]));
  }
  if (unmet in town.goals && unmet !== "name") {
    const label = town.labels[unmet];
    const caption = town.goals[unmet].common.includes("true") ? `Leave out ${label}` : `Any ${label}`;
    return [[caption, inform([unmet, "dontcare"])[1]]];
  }
  const finish = ["That’s all, thank you", "thankyou()|bye()"];
  if (has("offer") || (has("reqmore") && venue)) return [["Show me another", "reqalts()"], finish];
  return has("reqmore") ? [finish] : [];
}

function verdict(rate) {
  const question = el("h3", {}, "Did you find what you needed?");
  const note = el("p", {}, "The screen will clear itself in a moment.");
  const choices = el(
    "div",
    { class: "choices" },
    chip(() => rate(true), "Yes"),
    chip(() => rate(false), "No"),
  );
  return el("div", { class: "verdict", role: "alert" }, el("div", {}, question, note), choices);
}

const chip = (onclick, ...content) => el("button", { type: "button", class: "chip", onclick }, content);
