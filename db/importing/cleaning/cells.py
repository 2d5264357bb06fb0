"""From one cell to the values that are safe to say."""

import re
from collections.abc import Container, Iterable
from typing import Any

from db.importing.data import MOST_VALUES, Values
from db.text import is_blank, text_of
from db.vocabulary.fields import FLAGS, LISTS, PRICES, yes_or_no
from db.vocabulary.types import TYPES, cuisine_in
from ontology.acts import DONTCARE, HERE
from ontology.schema import Slot

LONGEST_TEXT = 10_000
LONGEST_NAME = 250

_PROSE = {"name", "id", "addr", "street", "website", "email", "hours", "comment"}
# Text that cleaning would leave as it is: no markup or odd characters, and too long to mean "unknown".
_TIDY = re.compile(r"(?!.*  )[A-Za-z0-9][ -%'-;=-~äåçèéíñóöü]{12,200}[!-%'-;=-~]", re.ASCII)
_TICKS = {"1": "true", "x": "true", "✓": "true", "✔": "true", "★": "true", "*": "true", "0": "false"}
_NUMBERS = {word: str(n) for n, word in enumerate(["zero", "one", "two", "three", "four", "five"])}

_SPREADSHEET_ERROR = re.compile(r"#(REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|ERROR!|##+)", re.I)
_ITEM = re.compile(r"(?:\([^()]*\)|[^,])+")
_BETWEEN_PHONES = re.compile(r"\s*[;|]\s*|(?<=\d{3})(?:,| /| or) (?=[+(]?(?:[ ().-]?\d){7})")
_BETWEEN_VALUES = re.compile(r" ?[,/&] ?| (?:and|or|to|-) |(?<=[$£€])[-–](?=[$£€])")
_NOT_DIGITS = re.compile(r"\D+")
_CLOSED = re.compile(r"(\w+ly )?closed([ _](\w+ly|down))?|geschlossen|cerrad[oa]|fermée?|chius[oa]", re.I)
_TRADING = re.compile(r"open|operational|active|offen|geöffnet|abiert[oa]|ouverte?|apert[oa]", re.I)
_ROUNDED = re.compile(r"[1-9]\d{5}0{5,}|\+?\d([.,]\d+)?e\+?\d+", re.I)
_DATE = re.compile(r"(19|20)\d\d-[01]\d-[0-3]\d( 00:00:00)?|\d\d?/\d\d?/(19|20)\d\d")


class DamagedError(ValueError):
    """The cell holds something, but nothing that should be said."""


def clean(field: str, cell: Any, known: Slot | None = None, alone: Container[str] | None = None) -> Values:
    """A cell's values. One that the ontology already has is taken as it stands.

    `alone` is given for any other slot that may hold several: see `_split`.
    """
    if isinstance(cell, list):
        items = list(map(_checked, cell))
        if field == "addr":  # its lines
            items = [", ".join(item for item in items if not is_blank(item))]
    else:
        listed = isinstance(cell, str) and (field in LISTS or alone is not None)
        text = _checked(cell.strip().replace("\n", ";") if listed else cell)
        items = [text] if known and known.spelling(text) else _split(field, text, alone)
    if len(items) > MOST_VALUES:
        raise DamagedError(f"has more than {MOST_VALUES} values")
    if len(items) == 1:
        return _clean_item(field, items[0], known)
    return tuple(dict.fromkeys(value for item in items for value in _clean_item(field, item, known)))


def tidy_cells(field: str, cells: Iterable[str], known: Slot | None) -> Iterable[str]:
    """Those that need no cleaning. They are most of a large file's distinct cells, and quick to find."""
    is_prose = field in _PROSE and not (known and known.is_flag)
    return filter(_TIDY.fullmatch, cells) if is_prose else ()


def divided(field: str, cell: Any) -> list[Any]:
    """A cell's items, uncleaned."""
    return cell if isinstance(cell, list) else _split(field, text_of(cell), None)


def _checked(cell: Any) -> str:
    if isinstance(cell, str) and len(cell) > LONGEST_TEXT:
        raise DamagedError(f"is longer than {LONGEST_TEXT:,} characters")
    text = text_of(cell)
    if "\ufffd" in text:
        raise DamagedError("has lost letters to a wrong encoding")
    if text[:1] == "#" and _SPREADSHEET_ERROR.fullmatch(text):
        raise DamagedError("is a spreadsheet error")
    return text


def _split(field: str, text: str, alone: Container[str] | None) -> list[str]:
    """Outside `LISTS`, a comma or an "and" divides only values that other cells hold `alone`."""
    if field == "phone":
        return _BETWEEN_PHONES.split(text)
    if field not in LISTS and (alone is None or not (";" in text or "|" in text)):
        parts = _BETWEEN_VALUES.split(text) if alone is not None else [text]
        usual = (
            part.lower() in (alone or ()) or (field == "pricerange" and PRICES.spelling(part))
            for part in parts
        )
        return parts if all(usual) else [text]
    if ";" in text or "|" in text or field == "alias":
        return [item.strip() for item in re.split("[;|]", text)]
    slashed = field in ("food", "drinks", "music") and not is_blank(text)
    return [item.strip() for item in _ITEM.findall(text.replace("/", ",") if slashed else text)]


def _clean_item(field: str, text: str, known: Slot | None) -> Values:
    if known and field != "name" and text not in (DONTCARE, HERE) and known.spelling(text) == text:
        return (text,)
    if is_blank(text) or (field == "near" and text.lower() == HERE):
        return ()
    if field == "closed":
        return (status_in(text) or _flag(text),)
    if known.is_flag if known and known.values else field in FLAGS:
        return (_flag(text),)
    both = re.split(r"[ _](?:and|&)[ _]", text) if field == "food" and not cuisine_in(text) else ()
    if both[1:] and all(map(cuisine_in, both)):  # "Turkish and international", but not "fish and chips"
        return tuple(map(_category, both))
    return (_RULES[field](text) if field in _RULES else text,)


def _name(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise DamagedError(f"is longer than {LONGEST_NAME} characters")
    return text


def flag_in(text: str) -> str | None:
    """What a yes, a no or a tick stands for."""
    return yes_or_no(text) or _TICKS.get(text.lower())


def _flag(text: str) -> str:
    if flag := flag_in(text):
        return flag
    raise DamagedError("is neither yes nor no")


def status_in(text: str) -> str | None:
    """Whether a status such as "Operational" or "Permanently closed" means that a venue is closed."""
    return "true" if _CLOSED.fullmatch(text) else "false" if _TRADING.fullmatch(text) else None


def _phone(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise DamagedError("was rounded by a spreadsheet")
    digits = _NOT_DIGITS.sub("", text)
    if len(digits) < 3 or not digits.strip("0") or text[0] == "-" or _DATE.fullmatch(text):
        raise DamagedError("is not a phone number")
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _stars(text: str) -> str:
    if number := re.match(
        r"(\d)(?:[.,]([1-9]))?(?!\d)", _NUMBERS.get(re.split("[ -]", text.lower())[0], text)
    ):
        return ".".join(filter(None, number.groups()))
    if not text.strip("*★⭐ "):
        return str(len(text.replace(" ", "")))
    raise DamagedError("is not a number of stars")


def _type(text: str) -> str:
    text = _term(text)
    if " " not in text:
        text = _spaced(text)
    return TYPES.spelling(text) or _category(text)


def _term(text: str) -> str:
    """The words of a link into a published vocabulary, such as ".../Distrito/CiudadLineal"."""
    if not text.startswith(("/", "http")):
        return text
    term = re.split("[/#]", text.rstrip("/"))[-1] or text
    if re.fullmatch(r"Q?\d+", term):
        raise DamagedError("is a code with no label")
    return _spaced(term)


def _spaced(word: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word)


def _category(text: str) -> str:
    return _name(" ".join(text.replace("_", " ").lower().split()) or text)


def _area(text: str) -> str:
    compass = text.lower() in ("centre", "north", "south", "east", "west")
    return text.lower() if compass else _name(_term(text))


_RULES = {"name": _name, "near": _name, "area": _area, "phone": _phone, "stars": _stars, "type": _type}
_RULES |= dict.fromkeys(["food", "drinks", "music"], _category)
_RULES["neighbourhood"] = _term
_RULES["pricerange"] = lambda text: PRICES.spelling(text) or _category(text)
