"""Cells as plain text, and the forms in which text is compared."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import Any

_BLANKS = {"n/a", "n.a.", "null", "none", "nan", "unknown", "not available", "not known", "tbc", "s/d"}
_BLANKS |= {"dontcare", "dont care", "don't care"}
_ENTITY = re.compile(r"&#?\w{2,8};")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|span|div|font|ul|ol|li|h\d)(?:[\s/][^<>]*)?>", re.I)
# Joiners (U+200C, U+200D) stay inside words, where Persian and Indic spelling need them, and emoji.
_INVISIBLE = re.compile(
    "\x1b\\[[\\d;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad"
    "\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
    "|(?<![\u0600-\u0dff\ufe0f\U0001f300-\U0001faff])[\u200c\u200d]"
)
# UTF-8 that was read as Latin. ftfy is too slow to ask about every cell.
_MOJIBAKE = re.compile("[ÂÃÄÅÎÏÐÑØÙâã][^\0-\x7f]|Ã ")
_TEXT_GUARD = re.compile(r"""'([=+@-].*|[\d ]+$)|="(.*)"$""")  # keeps a spreadsheet from calculating
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0e7f])+|[$£€]+")  # Indic and Thai vowels are not \w
_ASCII_WORD = re.compile(r"[a-z0-9]+|\$+")
_ACCENT = re.compile("[\u0300-\u036f]")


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


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(plain_letters(text))


def plain_letters(text: str) -> str:
    """Without case or accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().replace("ı", "i")


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """The same for "Post Code", "post_code" and "postcode"."""
    return "".join(words(text))
