"""What a column's cells say about it, in any language."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any

from db.importing.cleaning.cells import flag_in, status_in
from db.importing.cleaning.coordinates import pair_in
from db.importing.data import Sheet
from db.text import is_blank, key, text_of
from db.vocabulary.fields import FLAGS, LISTS, PRICES, yes_or_no
from db.vocabulary.headings import read_heading
from db.vocabulary.types import TYPES, cuisine_in, possible_types

_SAMPLE = 60  # rows

# Bare digits may be any reference, so a phone number has a plus or is written in groups.
_PHONE = re.compile(
    r"(?!\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\d+\.\d+$|\d{1,3}(\.\d{3})+$|\d{4}-(19|20)\d\d$)"
    r"(?=\+|\(|0\d*[ ./-]|\d+[ .-]\d+[ .-]\d|\d{3,4}[ -]\d{4}$)\+?(?:[ ()./-]{0,3}\d){7,15}( ?[,;/|] ?.*)?"
)
_LINK = re.compile(
    r"(https?://|www\.)\S+|[\w-]{2,}(\.[\w-]+)*\.(com|org|net|info|example|[a-z]{2})(/\S*)?", re.I
)
_PICTURE = re.compile(r"\.(jpe?g|png|gif|svg|webp|pdf)\b", re.I)
_POSTCODE = re.compile(
    r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]\d[\dW] [A-Z\d]{4}|\d{4} ?[A-Z]{2}"
    r"|\d\d-\d{3}|\d{4,5}-\d{3}|\d{3} \d\d|〒?\d{3}-\d{4}|\d{5}-\d{4}"
)
_TIME = r"\d\d?(?:[:.h時]\d\d|時| ?[ap]\.?m\.?| ?h(?:rs|o[ru]\w\w|eures)?\b| ?uhr)"
_UNTIL = r" ?(?:[-–—~〜～]|[^\W\d]{1,5}) ?"
_HOURS = re.compile(
    rf"(?<![\d.$£€])(?:{_TIME}{_UNTIL}\d|\d\d?{_UNTIL}{_TIME})|24/7|^\D{{1,9}}[-–]\D{{1,9}} \d\d?[-–]\d\d?\b",
    re.I,
)
_ADDRESS = re.compile(r"\d.{0,9} [^\W\d]{3}|[^\W\d]{3}.{0,9} \d")
_STREET = re.compile(
    r"\b(street|st|road|rd|lane|avenue|ave|rue|calle|avenida|via|rua|ul|utca)\b|(stra(ss|ß)e|straat|weg|gasse|katu)\b",
    re.I,
)
_DEGREES = re.compile(r"[NSEW]? ?\W?\d{1,3}(?!\d)")
DECIMAL_DEGREES = re.compile(r"[-−]?\d{1,3}[.,]\d+")
_NUMBER = re.compile(r"[\d.,]+")
_COMPASS = re.compile("(city |town )?cent(re|er|ral)|north|south|east|west", re.I)
_STARS = re.compile(r"[1-5][ -]?(\*|stars?|stelle|stella|estrellas?|[ée]toiles?|sterne?)|[★⭐]{1,5}", re.I)
_ONE_TIME = re.compile(r"(\d\d?[:.h]?\d\d(:\d\d)?( ?[ap]m)?(, |$))+", re.I)
_SLUG = re.compile(r"[a-z\d]+(-[a-z\d]+)+")
_NUMERIC = {"id", "phone", "postcode", "housenumber", "year", "stars", "price", "pricerange", "point", *FLAGS}


class Column:
    """A sheet's column, judged by an even sample of its cells."""

    def __init__(self, sheet: Sheet, at: int) -> None:
        self.at, self.title = at, sheet.header[at]
        self.heading = read_heading(self.title)
        rows = sheet.rows[:: len(sheet.rows) // _SAMPLE + 1]
        self.cells = [row[at] for row in rows if _is_filled(row[at])]
        self.filled = len(self.cells) / (len(rows) or 1)
        if len(self.cells) < len(rows) // 4 + 1:
            stated = (cell for row in sheet.rows if (cell := row[at]) is not None and cell != "")
            self.cells = list(islice(filter(_is_filled, stated), _SAMPLE))
        self.texts = [
            (", ".join(map(text_of, cell)) if isinstance(cell, list) else text_of(cell))[:1000]
            for cell in self.cells
        ]

    def share(self, test: Callable[[str], object]) -> float:
        """Of the filled cells, those that pass."""
        return sum(bool(test(text)) for text in self.texts) / (len(self.texts) or 1)

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) >= 0.5

    @cached_property
    def distinct(self) -> float:
        return len(set(self.texts)) / (len(self.texts) or 1)

    @cached_property
    def is_yes_or_no(self) -> bool:
        return self.share(flag_in) >= (1 if self.is_numeric else 0.5)

    @cached_property
    def is_numeric(self) -> bool:
        return self.mostly(_NUMBER.fullmatch)

    @cached_property
    def is_links(self) -> bool:
        return self.mostly(lambda text: _LINK.fullmatch(text) or re.fullmatch(r"\S+@\S+", text))

    @cached_property
    def known_types(self) -> float:
        """The share of cells that name a type or a cuisine."""
        return self.share(lambda text: any(possible_types(i) or cuisine_in(i) for i in _items(text)))

    @cached_property
    def degrees(self) -> list[float]:
        """The cells as numbers, if they could be latitudes or longitudes in one part of the world."""
        if self.share(DECIMAL_DEGREES.fullmatch) < 0.8 or not self.mostly(re.compile(r"[.,]\d{3}").search):
            return []
        stated = filter(DECIMAL_DEGREES.fullmatch, self.texts)
        found = sorted(float(text.replace(",", ".").replace("−", "-")) for text in stated)
        close = found[-1 - len(found) // 10] - found[len(found) // 10] < 15
        return found if close and max(map(abs, found)) <= 180 else []

    @cached_property
    def shape(self) -> str:
        """The field that the cells would be known as under any heading, or ""."""
        if self.share(lambda text: pair_in(text) and _HOURS.search(text) is None) >= 0.8:
            return "point"
        shapes: dict[str, Callable[[str], object]] = {
            "postcode": _POSTCODE.fullmatch,
            "phone": _PHONE.fullmatch,
            "website": lambda text: _LINK.fullmatch(text) and not _PICTURE.search(text),
            "hours": lambda text: (
                _HOURS.search(text) and len(re.sub(r"[\W\d]", "", text)) < 20 * text.count("0") + 25
            ),
            "pricerange": re.compile("[$£€]{1,4}").fullmatch,
            "stars": _STARS.fullmatch,
            "area": _COMPASS.fullmatch,
            "addr": lambda text: len(text) < 100 and _STREET.search(text) and _ADDRESS.search(text),
            "food": lambda text: all(map(cuisine_in, _items(text))),
            "type": lambda text: all(map(TYPES.spelling, _items(text))),
        }
        fitting = (
            field for field, test in shapes.items() if self.share(test) >= (0.5 if field == "hours" else 0.7)
        )
        return next(fitting, "")

    def may_be_postcodes(self) -> bool:
        """For bare numbers. Those of one district have one length and start alike. Ids run in order."""
        if self.at == 0 or len(self.texts) < 2 or self.share(re.compile(r"(?!000)\d{4,6}").fullmatch) < 1:
            return False
        numbers = sorted(map(int, self.texts))
        counted = len(numbers) > 3 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        years = numbers[0] >= 1500 and numbers[-1] <= 2035
        sums = all(number % 50 == 0 for number in numbers)
        alike = len({(len(text), text[:-3]) for text in self.texts}) == 1
        return alike and not (counted or years or sums)

    def bears_out(self, field: str) -> str:
        """The field that the cells hold under a heading for this one: a "Location" may be an address."""
        if field == "point" and not any(map(pair_in, self.cells)):
            words_only = self.mostly(re.compile(r"\D+$").match)
            return "addr" if self.mostly(_ADDRESS.search) else "neighbourhood" if words_only else ""
        if field in ("lat", "lon") and self.shape == "point":
            return "point"
        if field == "price" and self.mostly(lambda text: PRICES.spelling(text) not in (None, "free")):
            return "pricerange"
        if field == "area" and self.is_numeric:  # its number, but not its size
            return field if all(len(text) <= 3 for text in self.texts) else ""
        return field if self._may_hold(field) else ""

    def _may_hold(self, field: str) -> bool:
        if field in ("lat", "lon"):  # not metres on some national grid, nor a "Long description"
            return self.mostly(_DEGREES.match)
        if field == "closed" and key(self.title).endswith("status"):
            return self.mostly(status_in)
        if field in FLAGS:
            return self.is_yes_or_no
        if self.is_links and field not in ("website", "email", "id", "attribution", "type", "name"):
            return field in ("area", "neighbourhood") and self.mostly(
                re.compile(r"http.*/[A-Z][^\W\d]+$").match
            )
        if (field == "hours" and self.mostly(_ONE_TIME.fullmatch)) or (
            field == "alias" and self.mostly(_SLUG.fullmatch)
        ):
            return False
        if field in (*LISTS, "hours", "phone", "website", "email", "comment") and self.mostly(yes_or_no):
            return False  # "Food: yes"
        return field in _NUMERIC if self.is_numeric else field != "year"


def _is_filled(cell: Any) -> bool:
    return any(map(_is_filled, cell)) if isinstance(cell, list) else not is_blank(text_of(cell))


def _items(text: str) -> list[str]:
    return [item.strip().replace("_", " ").lower() for item in re.split("[,;|]", text[:200])[:5]]
