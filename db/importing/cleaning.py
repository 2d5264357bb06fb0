"""From one cell to the values that are safe to say."""

import html
import re
import unicodedata
from typing import Any

from db.importing.vocabulary import FLAGS, YES_OR_NO, key, standard
from ontology.acts import DONTCARE, HERE
from ontology.schema import Slot

Values = tuple[str, ...]

LONGEST_TEXT = 10_000
LONGEST_NAME = 250
MOST_VALUES = 100
LISTS = frozenset({"type", "food", "drinks", "music", "near", "alias"})

_BLANKS = {"n/a", "n.a.", "null", "none", "nan", "unknown", "not available", "not known", "tbc", "s/d"}
_BLANKS |= {"dontcare", "dont care", "don't care"}
_TICKS = {"1": "true", "x": "true", "✓": "true", "✔": "true", "0": "false"}
_NUMBERS = {word: str(n) for n, word in enumerate(["zero", "one", "two", "three", "four", "five"])}

_ENTITY = re.compile(r"&#?\w{2,8};")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|span|div|font|ul|ol|li|h\d)(?:[\s/][^<>]*)?>", re.I)
# Joiners (U+200C, U+200D) stay inside words, where Persian and Indic spelling need them.
_INVISIBLE = re.compile(
    "\x1b\\[[\\d;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad"
    "\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
    "|(?<![\u0600-\u0dff])[\u200c\u200d]"
)
# UTF-8 that was read as Latin. ftfy is too slow to ask about every cell.
_MOJIBAKE = re.compile("[ÂÃÄÅÎÏÐÑØÙâã][^\0-\x7f]|Ã ")
_SPREADSHEET_ERROR = re.compile(r"#(REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|ERROR!|##+)", re.I)
_TEXT_GUARD = re.compile(r"""'([=+@-].*|[\d ]+$)|="(.*)"$""")  # keeps a spreadsheet from calculating
_ITEM = re.compile(r"(?:\([^()]*\)|[^,])+")
_ROUNDED = re.compile(r"[1-9]\d{5}0{5,}|\+?\d([.,]\d+)?e\+?\d+", re.I)
_DATE = re.compile(r"(19|20)\d\d-[01]\d-[0-3]\d( 00:00:00)?|\d\d?/\d\d?/(19|20)\d\d")


class DamagedError(ValueError):
    """The cell holds something, but nothing that should be said."""


def text_of(cell: Any) -> str:
    """Any scalar as one line of visible text."""
    if not isinstance(cell, str):
        if cell is None or isinstance(cell, bool):
            return "" if cell is None else str(cell).lower()
        return str(cell).removesuffix(".0")
    if "&" in cell:
        for _ in range(2):  # exports often escape twice
            cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    if "<" in cell:
        cell = _TAG.sub(" ", cell)
    if not (cell.isascii() and cell.isprintable()):
        if _MOJIBAKE.search(cell):
            from ftfy import fix_encoding  # 5 MB that a server seldom needs

            cell = fix_encoding(cell)
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    text = " ".join(cell.split())
    guarded = text.startswith(("'", "=")) and _TEXT_GUARD.match(text)
    return guarded[1] or guarded[2] or "" if guarded else text


def is_blank(text: str) -> bool:
    return not text.strip("-–—?._` ") or text.lower() in _BLANKS


def yes_or_no(text: str) -> str | None:
    return YES_OR_NO.get(key(text))


def clean(field: str, cell: Any, known: Slot | None = None) -> Values:
    """A cell's values. One that the ontology already has is taken as it stands."""
    if isinstance(cell, list):
        items = list(map(_checked, cell))
    else:
        text = _checked(cell.strip().replace("\n", ";") if field in LISTS and isinstance(cell, str) else cell)
        items = [text] if known and known.spelling(text) else _split(field, text)
    if len(items) > MOST_VALUES:
        raise DamagedError(f"has more than {MOST_VALUES} values")
    if len(items) == 1:
        return _clean_item(field, items[0], known)
    return tuple(dict.fromkeys(value for item in items for value in _clean_item(field, item, known)))


def _checked(cell: Any) -> str:
    if isinstance(cell, str) and len(cell) > LONGEST_TEXT:
        raise DamagedError(f"is longer than {LONGEST_TEXT:,} characters")
    text = text_of(cell)
    if "\ufffd" in text:
        raise DamagedError("has lost letters to a wrong encoding")
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise DamagedError("is a spreadsheet error")
    return text


def _split(field: str, text: str) -> list[str]:
    if field == "phone":
        return re.split(r"\s*[;|]\s*|(?<=\d{3})(?:,| /| or) (?=[+(]?(?:[ ().-]?\d){7})", text)
    if field not in LISTS:
        return [text]
    if ";" in text or "|" in text or field == "alias":
        return [item.strip() for item in re.split("[;|]", text)]
    slashed = field in ("food", "drinks", "music") and not is_blank(text)
    return [item.strip() for item in _ITEM.findall(text.replace("/", ",") if slashed else text)]


def _clean_item(field: str, text: str, known: Slot | None) -> Values:
    if known and field != "name" and text not in (DONTCARE, HERE) and known.spelling(text) == text:
        return (text,)
    if is_blank(text) or (field == "near" and text.lower() == HERE):
        return ()
    if known.is_flag if known and known.values else field in FLAGS:
        return (_flag(text),)
    return (_RULES[field](text) if field in _RULES else text,)


def _name(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise DamagedError(f"is longer than {LONGEST_NAME} characters")
    return text


def _flag(text: str) -> str:
    if flag := yes_or_no(text) or _TICKS.get(text.lower()):
        return flag
    raise DamagedError("is neither yes nor no")


def _phone(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise DamagedError("was rounded by a spreadsheet")
    digits = re.sub(r"\D", "", text)
    if len(digits) < 3 or not digits.strip("0") or text[0] == "-" or _DATE.fullmatch(text):
        raise DamagedError("is not a phone number")
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _stars(text: str) -> str:
    if number := re.match(
        r"(\d)(?:[.,]([1-9]))?(?!\d)", _NUMBERS.get(re.split("[ -]", text.lower())[0], text)
    ):
        return ".".join(filter(None, number.groups()))
    if not text.strip("*★⭐ "):
        return str(len(text.replace(" ", "")))
    raise DamagedError("is not a number of stars")


def _type(text: str) -> str:
    if text.startswith(("/", "http")):  # a term from a published vocabulary
        text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text.rstrip("/").rpartition("/")[2]) or text
    return standard("type", text) or _category(text)


def _category(text: str) -> str:
    return _name(" ".join(text.replace("_", " ").lower().split()) or text)


def _area(text: str) -> str:
    compass = text.lower() in ("centre", "north", "south", "east", "west")
    return text.lower() if compass else _name(text)


_RULES = {"name": _name, "near": _name, "area": _area, "phone": _phone, "stars": _stars, "type": _type}
_RULES |= dict.fromkeys(["food", "drinks", "music"], _category)
_RULES["pricerange"] = lambda text: standard("pricerange", text) or _category(text)
