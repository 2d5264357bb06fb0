"""Times of day and delays, from digits or from the number words of any of the languages."""

import re

from language.understanding.locale_words import CLOCK_WORDS, INDEFINITES
from language.understanding.tokens import folded
from ontology.arguments import MINUTES_A_DAY

LAST_EVENING_HOUR = 7  # "at seven" is in the evening, unless the morning is named; "at eight" could be either
QUARTER = 15  # beside "hour", a number word from here up counts minutes: "half an hour"

_TOKEN = re.compile(r"\d{1,2}|[ap]\.? ?m\b|[^\W\d_]+")


def read_time(text: str, language: str, sentence: str = "") -> str:
    """As hh:mm, or "" if the words hold no time. Their `sentence` may show that it is in the evening."""
    words = CLOCK_WORDS.get(language, CLOCK_WORDS["en"])
    tokens = [re.sub(r"[. ]", "", token) for token in _TOKEN.findall(folded(text))]
    numbers = [
        (at, int(token) if token.isdigit() else words.numbers[token])
        for at, token in enumerate(tokens)
        if token.isdigit() or token in words.numbers
    ]
    if not numbers:
        return ""
    (first_at, hour), (second_at, minute) = (*numbers, (len(tokens), 0))[:2]
    between = set(tokens[first_at + 1 : second_at]) if len(numbers) > 1 else set()
    if not between.isdisjoint(words.minutes_past):
        hour, minute = minute, hour
    elif not between.isdisjoint(words.minutes_to):
        hour, minute = minute, -hour
    elif not between.isdisjoint(words.less):
        minute = -minute
    elif tokens[first_at] in words.fractions:
        hour, minute = minute, words.fractions[tokens[first_at]]
    if hour > 24 or abs(minute) > 59:
        return ""
    is_evening = not words.evening.isdisjoint(_TOKEN.findall(folded(sentence)))
    last_evening_hour = 11 if is_evening else LAST_EVENING_HOUR
    if not words.morning.isdisjoint(tokens):
        hour %= 12
    elif not words.night.isdisjoint(tokens):
        hour = hour % 12 + (12 if hour % 12 > 5 else 0)
    elif not words.afternoon.isdisjoint(tokens) or (
        0 < hour <= last_evening_hour and not tokens[first_at].startswith("0")
    ):
        hour = hour % 12 + 12
    return "{:02}:{:02}".format(*divmod((60 * hour + minute) % MINUTES_A_DAY, 60))


def read_delay(text: str, language: str) -> int | None:
    """The minutes in "in an hour and a half". 0 if the number cannot be read, and None if it is no delay."""
    words = CLOCK_WORDS.get(language, CLOCK_WORDS["en"])
    tokens = re.findall(r"\d+(?:[.,]\d+)?|[^\W\d_]+", folded(text))
    end = next((at for at, token in enumerate(tokens) if token in words.units), 0)
    start = next((at + 1 for at in reversed(range(end)) if tokens[at] in words.ahead), 0)
    if not start:
        return None
    unit = words.units[tokens[end]]
    said = [token for token in tokens[start:end] if token not in INDEFINITES | words.padding]
    if not all(token[0].isdigit() or token in words.numbers for token in said):
        return 0
    count = sum(words.numbers.get(token) or float(token.replace(",", ".")) for token in said) if said else 1
    if unit > QUARTER and any(words.numbers.get(token, 0) >= QUARTER for token in said):
        count /= 60
    more = (int(token) if token.isdigit() else words.numbers.get(token, 0) for token in tokens[end + 1 :])
    return round(count * unit) + sum(minutes for minutes in more if minutes > 1)
