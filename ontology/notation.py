"""The two ways of writing acts: `inform(food=thai)|request(phone)`, and DSTC's `{"act", "slots"}` lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from typing_extensions import TypedDict

from ontology.acts import BARE, NAME, THIS, Act, ActKind, Acts, fold
from ontology.arguments import FOR_CHILDREN, WISH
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
_NOT = "!"  # ends the slot of a pair that is ruled out: food!=thai
_ABOUT_A_SLOT = frozenset({ActKind.REQUEST, ActKind.SAME, ActKind.BROWSE})
# Acts whose pairs belong together, and are written as one.
_GROUPED = frozenset(
    {
        ActKind.CANTHELP,
        ActKind.ROUTE,
        ActKind.OPENING,
        ActKind.OPTIONS,
        ActKind.WHEN,
        ActKind.EITHER,
        ActKind.ALSO,
        ActKind.REQMORE,
    }
)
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
        if kind == ActKind.UNKNOWN:
            written.append({"act": value, "slots": []})
            continue
        if kind in _ABOUT_A_SLOT or (kind == ActKind.REQMORE and slot):
            pairs = [["slot", slot]]
        elif kind == ActKind.MISSING_VALUE:
            pairs = [["slot", slot], [NAME, value]]
        elif kind == ActKind.UNCHECKED and slot:
            pairs = [[WISH, value]]
        elif kind == ActKind.CANTHELP_EXCLUDING:
            kind, pairs = ActKind.CANTHELP, [[slot + _NOT, value]]
        else:
            pairs = [[slot, value]] if slot else []
        if kind in _GROUPED and written and written[-1]["act"] == kind:
            written[-1]["slots"] += pairs
        else:
            written.append({"act": str(kind), "slots": pairs})
    return written


def to_notation(acts: Iterable[Act]) -> str:
    return "|".join([_write(**act) for act in to_dstc(acts)]) or "null()"


def _write(act: str, slots: Pairs) -> str:
    if act in _ABOUT_A_SLOT:
        return f"{act}({slots[0][1]})"
    return f"{act}({', '.join([f'{slot}={_quote(value)}' if value else slot for slot, value in slots])})"


def _quote(value: str) -> str:
    if _NEEDS_QUOTES.search(value):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return value


def _read_user(written: Written) -> Acts:
    return tuple(dict.fromkeys(act for kind, pairs in _split(written) for act in _user_acts(kind, pairs)))


_read_short_user = lru_cache(maxsize=8192)(_read_user)


def _split(written: Written) -> Iterator[tuple[ActKind, Pairs]]:
    acts = _parse(written) if isinstance(written, str) else ((act["act"], act["slots"]) for act in written)
    for name, pairs in acts:
        kind = ActKind(fold(name))
        yield kind, [("", fold(name))] if kind is ActKind.UNKNOWN else [_tidy(*pair) for pair in pairs]


def _tidy(slot: str, value: str = "") -> tuple[str, str]:
    slot, value = fold(slot).replace(f" {_NOT}", _NOT), " ".join(value.split())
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
        if not opening[2] and opening[1].lower() not in BARE:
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


def _user_acts(kind: ActKind, pairs: Pairs) -> Iterator[Act]:
    bare = kind in BARE and (kind, *pairs) != (FOR_CHILDREN.kind, FOR_CHILDREN[1:])
    if kind != ActKind.NULL and (bare or not pairs) and kind != ActKind.INFORM:
        yield Act(kind)
    for position, (slot, value) in enumerate(pairs):
        if slot.endswith(_NOT):
            yield Act(ActKind.DENY, slot.removesuffix(_NOT), value)
        elif bare or (kind == ActKind.DENY and position) or (kind == ActKind.REQUEST and value):
            yield Act(ActKind.INFORM, slot or THIS, value)
        else:
            yield Act(kind, slot or THIS, value)


def _system_acts(kind: ActKind, pairs: Pairs) -> Iterator[Act]:
    if kind == ActKind.MISSING_VALUE:
        name = next((value for slot, value in pairs if slot == NAME and value), "")
        yield from (Act(kind, slot, name) for slot, value in pairs if not value)
    elif not pairs:
        yield Act(kind)
    else:
        for slot, value in pairs:
            if kind == ActKind.CANTHELP and slot.endswith(_NOT):
                yield Act(ActKind.CANTHELP_EXCLUDING, slot.removesuffix(_NOT), value)
            else:
                yield Act(ActKind.INFORM if kind == ActKind.OFFER and slot != NAME else kind, slot, value)
