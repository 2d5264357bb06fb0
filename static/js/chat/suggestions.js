// What the visitor can tap in place of typing: openers, answers to the last question, and the verdict.

import { isKiosk } from "../address.js";
import { byId, capitalised, el, icon } from "../dom.js";
import { t } from "../strings.js";
import { hasAct, pairsOf, town, valueOf } from "../town.js";
import { GROUPS } from "./card.js";

const PER_EXAMPLE = 3; // values of each slot that "any other wishes, such as…" names

const box = byId("suggestions");
const inform = (slot, value) => ({ act: "inform", slots: [[slot, value]] });

/** `actions` has `type(text)`, `tap(caption, act)`, `locate()` and `rate(success)`. */
export function showSuggestions(call, actions) {
  const focused = box.contains(document.activeElement);
  box.replaceChildren(...(call.last && !call.outbox.length ? suggestions(call, actions) : []));
  // Not the text field, which would raise a phone's keyboard. Tab leads on to the next suggestions.
  if (focused) box.focus({ preventScroll: true });
}

function suggestions({ last, location, rated }, { type, tap, locate, rate }) {
  if (last.done) return rated ? [] : [verdict(rate)];
  const canLocate = town.locatable && !location && isSecureContext;
  const locator = canLocate ? [chip(locate, icon("pin"), t("location.use"))] : [];
  if (hasAct(last.acts, "welcomemsg")) {
    const openers = town.openers.map((text) => chip(() => type(text), text));
    return [...groupTiles(tap), ...openers, ...locator];
  }
  const chips = answers(last, location).map(([caption, act]) => chip(() => tap(caption, act), caption));
  return isLost(last.acts) ? [...locator, ...chips] : chips;
}

function isLost(acts) {
  const pairs = [...pairsOf(acts, "canthelp"), ...pairsOf(acts, "route")];
  return pairs.some(([slot, value]) =>
    value === "here" ? slot !== "origin" : slot === "unknown" && value === "origin",
  );
}

function groupTiles(tap) {
  const tiles = town.groups.map((value) => {
    const group = GROUPS[value];
    const browse = group === "see" ? [{ act: "browse", slots: [["slot", town.kind]] }] : [];
    const onclick = () => tap(t(`ask.${group}`), [...browse, inform(town.kind, value)]);
    const picture = el("span", { class: "picture" }, icon(group));
    return el("button", { type: "button", class: group, onclick }, picture, t(`group.${group}`));
  });
  return tiles.length > 1 ? [el("div", { class: "groups" }, tiles)] : [];
}

/** Captions, each with its act. */
function answers({ acts, venue, venues }, location) {
  const choice = ([slot, value]) => [valueOf(slot, value), [inform(slot, value)]];
  const asked = pairsOf(acts, "request")[0]?.[1];
  const [unmet] = pairsOf(acts, "canthelp")[0] ?? [];
  const finish = [t("ask.finish"), "thankyou()|bye()"];
  if (hasAct(acts, "expl-conf", "confirm-domain", "confirm-question")) {
    return [
      [t("value.true"), "affirm()"],
      [t("value.false"), "negate()"],
    ];
  }
  if (hasAct(acts, "select", "options")) {
    const options = [...pairsOf(acts, "select"), ...pairsOf(acts, "options")];
    return options.filter(([slot]) => slot in town.goals).map(choice);
  }
  if (asked in town.goals && asked !== "name") {
    const here = asked === "near" && location ? ["here"] : [];
    return [...here, ...town.goals[asked].common, "dontcare"].map((value) => choice([asked, value]));
  }
  const examples = pairsOf(acts, "reqmore").filter(([, slot]) => slot in town.goals);
  if (examples.length) {
    const common = ([, slot]) => town.goals[slot].common.slice(0, PER_EXAMPLE).map((value) => [slot, value]);
    return [...examples.flatMap(common).map(choice), [t("value.dontcare"), "negate()"]];
  }
  if (venues?.length > 1) {
    const nearest = location ? [[t("ask.nearest"), "compare(by=near)"]] : [];
    return [[t("ask.more"), "reqalts()|list()"], ...nearest, finish];
  }
  if (unmet in town.goals && unmet !== "name") {
    return [[t("ask.relax", { label: capitalised(town.labels[unmet]) }), [inform(unmet, "dontcare")]]];
  }
  if (venue && hasAct(acts, "offer", "reqmore")) {
    const way =
      location && "lat" in venue && !hasAct(acts, "route") ? [[t("ask.directions"), "directions()"]] : [];
    return [[t("ask.another"), "reqalts()"], [t("ask.options"), "list()"], ...way, finish];
  }
  return hasAct(acts, "reqmore") ? [finish] : [];
}

function verdict(rate) {
  const question = el("div", {}, el("h3", {}, t("verdict")), isKiosk && el("p", {}, t("verdict.clearing")));
  const choices = [true, false].map((success) => chip(() => rate(success), t(`value.${success}`)));
  return el("div", { class: "verdict", role: "alert" }, question, el("div", { class: "choices" }, choices));
}

const chip = (onclick, ...content) => el("button", { type: "button", class: "chip", onclick }, content);
