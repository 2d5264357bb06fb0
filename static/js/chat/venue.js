// A venue's card. Its only links are made from digits: a phone number and a pair of coordinates.

import { el, icon } from "../dom.js";
import { distanceBetween } from "../location.js";
import { labelOf, town, valueOf } from "../town.js";

const HEADLINE = ["type", "food", "stars", "pricerange"];
const NOT_FACTS = ["id", "name", "lat", "lon", "comment", ...HEADLINE];
const FIRST_FACTS = ["addr", "phone", "area", "locality", "near", "hours"];
const FACTS_IN_VIEW = 6;
const NARROW = 22; // characters
const LONG = 70; // characters
const PICTURES = Object.entries({
  eat: /restaurant|caf[eé]|food|coffee|bakery/i,
  drink: /\b(bar|pub|tavern|nightclub)/i,
  stay: /hotel|hostel|guest|motel|apartment|camp/i,
  see: /muse|galler|castle|histor|monument|church|theatre|college/i,
});

export function venueCard(venue, here) {
  const values = (slot) => [venue[slot] ?? []].flat();
  const kind = values("type")[0] ?? (venue.food ? "food" : "");
  const picture = PICTURES.find(([, pattern]) => pattern.test(kind))?.[0] ?? "pin";
  const headline = HEADLINE.flatMap((slot) =>
    values(slot)
      .slice(0, 2)
      .map((value) => valueOf(slot, value)),
  );
  if (here && "lat" in venue) headline.push(`${distanceBetween(here, venue)} away`.replaceAll(" ", "\u00a0"));
  const title = el("div", {}, el("h3", { dir: "auto" }, venue.name), el("p", {}, headline.join(" · ")));

  const text = (slot) =>
    values(slot)
      .map((value) => (slot in town.goals ? valueOf(slot, value) : value))
      .join(", ");
  const slots = [...new Set([...FIRST_FACTS, ...Object.keys(venue)])].filter(
    (s) => s in venue && !NOT_FACTS.includes(s),
  );
  const inView = slots.filter((slot) => text(slot).length <= LONG).slice(0, FACTS_IN_VIEW);
  const brief = text("comment").length <= 3 * LONG;
  const rest = [...(brief ? [] : ["comment"]), ...slots.filter((slot) => !inView.includes(slot))];
  const fact = (slot) => {
    const width = text(slot).length > NARROW ? { class: "wide" } : {};
    return el("div", width, el("dt", {}, labelOf(slot)), el("dd", { dir: "auto" }, text(slot)));
  };
  const links = [phoneLink(values("phone")[0]), mapLink(venue)].filter(Boolean);

  return el(
    "article",
    { class: `venue ${picture}`, "aria-label": venue.name },
    el("header", {}, el("span", { class: "picture" }, icon(picture)), title),
    brief && venue.comment && el("p", { dir: "auto" }, text("comment")),
    inView.length > 0 && el("dl", {}, inView.map(fact)),
    rest.length > 0 && el("details", {}, el("summary", {}, "More details"), el("dl", {}, rest.map(fact))),
    links.length > 0 && el("div", { class: "actions" }, links),
    town.attribution.length > 0 &&
      el(
        "footer",
        {},
        town.attribution.map((line) => el("p", {}, line)),
      ),
  );
}

function phoneLink(phone = "") {
  const first = phone.replace(/^(\+\d+)\s*\(0\)/, "$1").match(/\+?\(?\d[\d\s().\-–]{3,}\d/);
  const href = first && `tel:${first[0].replace(/[^\d+]/g, "")}`;
  return href && el("a", { class: "button", href }, icon("phone"), "Phone them");
}

function mapLink({ lat, lon }) {
  if (!Number.isFinite(lat) || !Number.isFinite(lon)) return null;
  const href = `https://www.openstreetmap.org/?mlat=${lat}&mlon=${lon}#map=18/${lat}/${lon}`;
  return el(
    "a",
    { class: "button", href, target: "_blank", rel: "noopener noreferrer" },
    icon("pin"),
    "Show on a map",
  );
}
