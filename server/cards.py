"""Venues as a page shows them, in the visitor's language."""

import re
from urllib.parse import urlencode

from typing_extensions import TypedDict

from db.opening import hours_text
from db.venue import Venue
from language.generation.labels import Label, Labels
from language.generation.locale import PLAIN
from language.generation.templates import Templates
from language.generation.times import Times
from ontology.acts import NAME
from ontology.hours import parse_hours
from ontology.schema import Ontology, Role, Slot
from static import page_strings

MAP = "https://www.openstreetmap.org"
MOST_IN_HEADLINE = 2  # values of one slot
LONGEST_ADDRESS = 200  # characters; a QR code holds them in any alphabet

_HEADLINE = (Role.KIND, Role.CUISINE, Role.RATING, Role.PRICE)
_FIRST_FACTS = (Role.ADDRESS, Role.PHONE, Role.HOURS, Role.OTHER, Role.AREA, Role.PLACE)
_NOT_FACTS = (*_HEADLINE, Role.NAME, Role.DESCRIPTION, Role.PICK, Role.CLOSED)
_ARTICLE = re.compile(
    r"^(an?|eine?|un[aeo]?|des|du|de la) |^(un|de l)['’]"
)  # a label is worded for sentences
_NUMBER = re.compile(r"\+?\(?[0-9][0-9\s().\-–]{3,}[0-9]")


class Fact(TypedDict):
    label: str
    text: str


class Card(TypedDict):
    id: str
    name: str
    value: str  # its name as acts write it
    group: str | None
    headline: list[str]
    description: str
    facts: list[Fact]
    features: list[str]
    pick: bool
    closed: bool
    location: dict[str, float] | None
    phone: str | None  # a tel: link
    map: str | None
    qr: str | None  # of the map link or else a search for the address, as a data: URL


class Captions:
    """What a town's slots and values are called on a page, where they stand outside any sentence."""

    def __init__(self, ontology: Ontology, language: str) -> None:
        templates = Templates(ontology, language)
        self._ontology, self._language, self._locale = ontology, language, templates.locale
        self._labels, self._times = Labels(templates), Times(templates)
        self._strings = page_strings(language)

    def slot(self, slot: str) -> str:
        """One that the language has no word for stands as the town wrote it, where a sentence quotes it."""
        label = self._locale.joined(self._labels.slot(slot)(PLAIN))
        written = (self._ontology.by_name.get(slot, Slot(slot)).label or slot).replace("_", " ")
        return written if self._labels.quoted(written) in label else _ARTICLE.sub("", label)

    def value(self, slot: str, value: str) -> str:
        role, marks = self._labels.role(slot), self._locale.marks()
        if role is Role.KIND:
            label = self._labels.noun(value).one if self._labels.is_noun(value) else value
            return self._locale.joined(Label(label, label != value).agreeing(marks))
        if value in ("true", "false"):
            return self._strings[f"value.{value}"]
        if slot == "stars" and re.fullmatch("[0-9]", value):
            return self._strings["value.stars.one" if value == "1" else "value.stars"].format(count=value)
        known = self._labels.value(slot, value)
        text = self._locale.joined(known.agreeing(marks))
        if known.is_known and role is Role.CUISINE and self._labels.food([value], "or", PLAIN) != text:
            return self._strings["value.cuisine"].format(value=text)  # an adjective, rather than a dish
        return _ARTICLE.sub("", text) if known.is_known else text

    def card(self, venue: Venue, with_qr: bool) -> Card:
        ontology, link = self._ontology, _map_link(venue)
        to_scan = with_qr and (link or _search_link(venue, ontology))
        filled = [slot for slot in ontology.slots if venue.values(slot.name)]
        others = [slot for slot in filled if slot.role not in _NOT_FACTS]
        features = [slot for slot in others if slot.is_flag and venue.has(slot.name, "true")]
        facts = [slot for slot in others if slot not in features]
        facts.sort(key=lambda slot: (*_FIRST_FACTS, slot.role).index(slot.role) + slot.is_flag)
        return {
            "id": venue.id,
            "name": venue.in_language(NAME, self._language) or self._labels.name(venue.name),
            "value": venue.name,
            "group": _group(venue, ontology),
            "headline": [
                _capitalised(self.value(slot.name, value))
                for role in _HEADLINE
                for slot in filled
                if slot.role is role
                for value in self._main_values(venue, slot.name)
            ],
            "description": self._text(venue, ontology.slot_for(Role.DESCRIPTION), " "),
            "facts": [
                {"label": _capitalised(self.slot(slot.name)), "text": self._text(venue, slot.name)}
                for slot in facts
            ],
            "features": [_capitalised(self.slot(slot.name)) for slot in features],
            "pick": venue.has(ontology.slot_for(Role.PICK), "true"),
            "closed": venue.has(ontology.slot_for(Role.CLOSED), "true"),
            "location": None
            if venue.lat is None or venue.lon is None
            else {"lat": venue.lat, "lon": venue.lon},
            "phone": _phone_link(venue.values(ontology.slot_for(Role.PHONE))),
            "map": link,
            "qr": _qr_code(to_scan) if to_scan else None,
        }

    def _main_values(self, venue: Venue, slot: str) -> list[str]:
        """Of a venue's kinds, those that have a noun, if any has."""
        values = list(venue.values(slot))
        nouns = [value for value in values if slot == self._ontology.kind and self._labels.is_noun(value)]
        return (nouns or values)[:MOST_IN_HEADLINE]

    def _text(self, venue: Venue, slot: str, joint: str = ", ") -> str:
        values = venue.values(slot)
        if self._labels.role(slot) is Role.HOURS and (hours := self._hours(venue)):
            return hours
        captions = [self.value(slot, value) for value in values]
        if slot in self._ontology.informable:
            captions = list(map(_capitalised, captions))
        return venue.in_language(slot, self._language) or joint.join(captions)

    def _hours(self, venue: Venue) -> str:
        """In words, or "" where words would leave something out."""
        hours = parse_hours(hours_text(venue, self._ontology), kinds=venue.values(self._ontology.kind))
        if not (timetable := hours and self._times.timetable(hours)) or timetable.notes:
            return ""
        closed = timetable.closed and self._strings["card.closed"].format(when=timetable.closed)
        lines = [self._locale.joined(line) for line in (timetable.opens, closed) if line]
        return "\n".join(map(_capitalised, lines))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _group(venue: Venue, ontology: Ontology) -> str | None:
    if not ontology.kind:
        return None
    slot = ontology.by_name[ontology.kind]
    groups = (
        group for kind in venue.values(slot.name) for group in slot.groups if kind in slot.covered(group)
    )
    return next(groups, None)


def _phone_link(phones: tuple[str, ...]) -> str | None:
    """Made of the first number's digits alone, so that a venue's file cannot choose where it leads."""
    number = _NUMBER.search(re.sub(r"^(\+[0-9]+)\s*\(0\)", r"\1", phones[0])) if phones else None
    return f"tel:{re.sub('[^0-9+]', '', number[0])}" if number else None


def _map_link(venue: Venue) -> str | None:
    lat, lon = venue.lat, venue.lon
    return None if lat is None else f"{MAP}/?mlat={lat}&mlon={lon}#map=18/{lat}/{lon}"


def _search_link(venue: Venue, ontology: Ontology) -> str | None:
    """At a kiosk, the only way to take along a venue that has no coordinates."""
    if not (address := venue.values(ontology.slot_for(Role.ADDRESS))):
        return None
    town = next(iter(venue.values("locality")), ontology.town)
    place = ", ".join(filter(None, (address[0], town)))
    return f"{MAP}/search?{urlencode({'query': place[:LONGEST_ADDRESS]})}"


def _qr_code(link: str) -> str:
    import segno

    return segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True)
