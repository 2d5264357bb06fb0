"""The two ways of writing acts: `inform(food=thai)|request(phone)`, and DSTC's `{"act", "slots"}` lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from typing_extensions import TypedDict

from ontology.acts import BARE_USER_ACTS, NOT, THIS, Act, Acts, fold
from ontology.errors import InvalidInputError

Pairs = Sequence[Sequence[str]]


class DstcAct(TypedDict):
    act: str
    slots: list[list[str]]


Written = str | Sequence[DstcAct]

_OPENING = re.compile(r"\s*+([\w.-]++)\s*+(?:(\()\s*+(\))?)?")
_PAIR = re.compile(r'([^,()=|"]*+)(?:=\s*+(?:"((?:[^"\\]|\\.)*+)"\s*+|([^,()=|"][^,()=|]*+|)))?([,)])', re.S)
_JOINT = re.compile(r"\s*+(\||\Z)")
_NEEDS_QUOTES = re.compile(r'[,()=|"]|^\s|\s$')
_MISSING = "canthelp.missing_slot_value"
_LONGEST_CACHED = 200


def read_user(written: Written) -> Acts:
    """A caller's acts, with the Cambridge shorthands spelt out. `null()` gives no act."""
    if isinstance(written, str) and len(written) <= _LONGEST_CACHED:
        return _read_short_user(written)
    return _read_user(written)


def read_system(written: Written) -> Acts:
    return tuple(act for kind, pairs in _split(written) for act in _system_acts(kind, pairs))


def to_dstc(acts: Iterable[Act]) -> list[DstcAct]:
    written: list[DstcAct] = []
    for kind, slot, value in acts:
        if kind == "request":
            pairs = [["slot", slot]]
        elif kind == _MISSING:
            pairs = [["slot", slot], ["name", value]]
        else:
            pairs = [[slot, value]] if slot else []
        if kind == "canthelp" and written and written[-1]["act"] == kind:
            written[-1]["slots"] += pairs
        else:
            written.append({"act": kind, "slots": pairs})
    return written


def to_notation(acts: Iterable[Act]) -> str:
    return "|".join([_write(**act) for act in to_dstc(acts)]) or "null()"


def _write(act: str, slots: Pairs) -> str:
    if act == "request":
        return f"request({slots[0][1]})"
    return f"{act}({', '.join([f'{slot}={_quote(value)}' if value else slot for slot, value in slots])})"


def _quote(value: str) -> str:
    if _NEEDS_QUOTES.search(value):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return value


def _read_user(written: Written) -> Acts:
    return tuple(dict.fromkeys(act for kind, pairs in _split(written) for act in _user_acts(kind, pairs)))


_read_short_user = lru_cache(maxsize=8192)(_read_user)


def _split(written: Written) -> Iterator[tuple[str, Pairs]]:
    acts = _parse(written) if isinstance(written, str) else ((act["act"], act["slots"]) for act in written)
    for kind, pairs in acts:
        yield fold(kind), [_tidy(*pair) for pair in pairs]


def _tidy(slot: str, value: str = "") -> tuple[str, str]:
    slot, value = fold(slot).replace(f" {NOT}", NOT), " ".join(value.split())
    # DSTC writes "the phone number" as the pair ["slot", "phone"].
    return (fold(value), "") if slot == "slot" else (slot, value)


def _parse(text: str) -> Iterator[tuple[str, Pairs]]:
    at, more = 0, True
    while more:
        opening = _expect(_OPENING, text, at, "an act")
        at, pairs = opening.end(), []
        inside = bool(opening[2]) and not opening[3]
        while inside:
            pair = _expect(_PAIR, text, at, 'slot=value and then "," or ")"')
            pairs.append((pair[1], re.sub(r"\\(.)", r"\1", pair[2]) if pair[2] else pair[3] or ""))
            at, inside = pair.end(), pair[4] == ","
        if not opening[2] and opening[1].lower() not in BARE_USER_ACTS:
            raise _syntax_error(text, at, '"("')
        joint = _expect(_JOINT, text, at, '"|" or the end')
        at, more = joint.end(), bool(joint[1])
        yield opening[1], pairs


def _expect(pattern: re.Pattern[str], text: str, at: int, expected: str) -> re.Match[str]:
    if match := pattern.match(text, at):
        return match
    raise _syntax_error(text, at, expected)


def _syntax_error(text: str, at: int, expected: str) -> InvalidInputError:
    return InvalidInputError(
        f"expected {expected} at character {at + 1} of {text[:80]!r}; "
        "write acts like inform(food=thai)|request(phone), and put a value in double quotes if it holds ,()=|"
    )


def _user_acts(kind: str, pairs: Pairs) -> Iterator[Act]:
    if kind != "null" and (kind in BARE_USER_ACTS or not pairs) and (kind, len(pairs)) != ("inform", 0):
        yield Act(kind)
    for position, (slot, value) in enumerate(pairs):
        if slot.endswith(NOT):
            yield Act("deny", slot.removesuffix(NOT), value)
        elif kind in BARE_USER_ACTS or (kind == "deny" and position) or (kind == "request" and value):
            yield Act("inform", slot or THIS, value)
        else:
            yield Act(kind, slot or THIS, value)


def _system_acts(kind: str, pairs: Pairs) -> Iterator[Act]:
    if kind == _MISSING:
        name = next((value for slot, value in pairs if slot == "name" and value), "")
        yield from (Act(kind, slot, name) for slot, value in pairs if not value)
    elif not pairs:
        yield Act(kind)
    else:
        for slot, value in pairs:
            yield Act("inform" if kind == "offer" and slot != "name" else kind, slot, value)
