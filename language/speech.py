"""Text made fit for a synthesiser, which would read 960123 as "nine hundred and sixty thousand"."""

import re
from collections.abc import Callable

from ontology.acts import Acts


def for_speech(text: str, acts: Acts) -> str:
    spoken = {
        value: _SPEAKERS[slot](value)
        for kind, slot, value in acts
        if kind == "inform" and slot in _SPEAKERS and value
    }
    for written in sorted(spoken, key=len, reverse=True):
        text = _replace_whole(text, written, spoken[written])
    return text.replace(" & ", " and ")


def _replace_whole(text: str, old: str, new: str) -> str:
    """Not inside a longer word. Compiling a pattern for each phone number would cost as much as the turn."""
    done, *parts = text.split(old)
    for part in parts:
        done += (old if done[-1:].isalnum() or part[:1].isalnum() else new) + part
    return done


def _phone(number: str) -> str:
    """The number's own groups, with long ones cut into threes and a last four."""
    groups = [group for run in re.findall(r"\d+", number) for group in _cut(run)]
    return ("plus " if number.startswith("+") else "") + ", ".join(
        " ".join(group) for group in groups
    ) or number


def _cut(digits: str) -> list[str]:
    return [digits] if len(digits) <= 5 else [digits[:3], *_cut(digits[3:])]


def _postcode(code: str) -> str:
    halves = code.split(",") if "," in code else code.split()
    return ", ".join(" ".join(re.findall(r"[^\W_]", half.upper())) for half in halves)


def _website(address: str) -> str:
    bare = re.sub(r"^https?://(www\.)?|/$", "", address)
    return bare.replace(".", " dot ").replace("/", " slash ").replace("-", " dash ")


_SPEAKERS: dict[str, Callable[[str], str]] = {"phone": _phone, "postcode": _postcode, "website": _website}
