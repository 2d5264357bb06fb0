"""Text to words, so that case, accents, apostrophes and digits make no difference."""

import re
import unicodedata

PAUSE = ","  # stands for any punctuation that ends a clause
LONGEST_WORD = 40  # a longer run of letters is read as several words

_WORD = re.compile(rf"([^\W_]{{1,{LONGEST_WORD}}})|[,;!?]+|[.:]+(?!\w)| [-–—]+ ")  # a pause captures nothing
_STAR = re.compile(r"(?<=\d) ?\*|(?<=\d)(?=star)")
_ACCENT = re.compile("[\u0300-\u036f’‘ʼ]")
_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"})
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# Phrases are compared with their words run together, so "twentyone" is both "21" and "twenty one".
_NUMBERS = ("zero", *_UNITS, *_TEENS, "nineteen", *(ten + unit for ten in _TENS for unit in ("", *_UNITS)))
NUMBER_WORDS = frozenset(_NUMBERS)
_SPELLINGS = {
    **{str(number): word for number, word in enumerate(_NUMBERS)},
    **{f"{number}00": f"{word}hundred" for number, word in enumerate(_UNITS, 1)},
    "": PAUSE,
    "center": "centre",
    "theater": "theatre",
    "okay": "ok",
    "st": "saint",
    "mt": "mount",
    "dr": "doctor",
    "oz": "ounce",
    "u": "you",
    "uni": "university",
    "pls": "please",
    "plz": "please",
}


def folded(text: str) -> str:
    """In lower case, without accents."""
    text = text.casefold()
    if text.isascii():
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("´", ""))).translate(_LETTERS)


def split_words(text: str) -> list[str]:
    text = folded(text).replace("'", "").replace("&", " and ")
    if "*" in text or "star" in text:
        text = _STAR.sub(lambda found: " star " if found[0] else " ", text)
    words = _WORD.findall(text)
    return list(map(_SPELLINGS.get, words, words))


def spelt(number: int) -> str:
    """A number below a hundred, in words."""
    tens, unit = divmod(number, 10)
    return f"{_TENS[tens - 2]} {_UNITS[unit - 1]}" if tens > 1 and unit else _NUMBERS[number]


def is_one_number(first: str, second: str) -> bool:
    """Whether two words are as "twenty" and "one"."""
    return first in _TENS and second in _UNITS


def bare_words(text: str) -> list[str]:
    return [word for word in split_words(text) if word != PAUSE]
