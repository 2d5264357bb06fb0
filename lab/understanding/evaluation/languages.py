"""Each language, on model-written sentences that were written apart from those of training."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from random import Random

from db.venues import open_town
from lab.understanding import written
from lab.understanding.evaluation.talks import Opener, Row, described, share_of
from lab.understanding.examples import Example, Segment
from language.understanding.encoder.scheme import CLOCK, COURTESIES, LANGUAGES, ONE_THAT_DOES, Mode, Tag
from ontology.acts import DONTCARE, HERE, NAME, Act, ActKind
from ontology.arguments import POSITION, SAME_QUESTION, TEXT, Position
from ontology.notation import read_user
from ontology.schema import Ontology, Role

HELD_OUT = written.FOLDER.with_name("held_out")
STYLES = {"": "Plain", "-idiomatic": "Idiomatic"}  # by the ending of a file's name

_SLOTS = {Tag.PRICE: "pricerange", Tag.PLACE: NAME}


def written_apart(data: Path, opener: Opener) -> Iterator[Row]:
    """Whether the likeliest hypothesis has just the right acts, in the bundled town, after an offer."""
    town = open_town(None)
    start = opener(town)
    for (suffix, style), language in product(STYLES.items(), LANGUAGES):
        outcomes = []
        for template in written.read_templates(HELD_OUT / f"{language}{suffix}.txt", language):
            example = written.fill(template, Random(0))
            reply = start().say(example.text, system_act="offer(name=Alchemy)", explain=True)
            best = read_user(reply["understood"][0]["act"]) if reply["understood"] else ()
            found, meant = (
                _comparable(acts, town.ontology) for acts in (best, _meant(example, town.ontology))
            )
            outcomes.append((found == meant, f"{described(example.text, reply)} {sorted(meant)}"))
        yield share_of(f"{style} model-written sentences are read exactly, {language}", outcomes)


def _meant(example: Example, ontology: Ontology) -> Iterator[Act]:
    """The acts that the labels stand for. A Reply lists only those whose slots and values the town has."""
    for label in example.labels:
        name, _, argument = label.partition("=")
        if name == DONTCARE:
            yield from [Act(ActKind.INFORM, argument, DONTCARE)] * (argument in ontology.informable)
        elif label == ONE_THAT_DOES:
            yield SAME_QUESTION
        elif name == "edge":
            yield Act(ActKind.WHEN, name, argument)
        elif (kind := ActKind(name)) in (ActKind.COMPARE, ActKind.RECOMMEND) and argument:
            yield Act(kind, "by" if kind == ActKind.COMPARE else "for", argument)
        elif not argument or argument in ontology.by_name:
            yield Act(kind, argument)
    yield from filter(None, (_of_span(span, ontology) for span in example.segments))


def _of_span(span: Segment, ontology: Ontology) -> Act | None:
    text, tag, value, mode = span
    if not tag or not mode or tag is Tag.NONE or mode is Mode.ASIDE:
        return None
    kind = ActKind.INFORM if mode in (Mode.WANT, Mode.DONTCARE) else ActKind(mode)
    if tag is Tag.WISH:
        return Act(ActKind.ASK if mode is Mode.CONFIRM else ActKind.WISH)
    if tag is Tag.HERE:
        return Act(ActKind.NEAR, "", HERE)
    if tag in (Tag.DAY, Tag.TIME):
        return Act(ActKind.WHEN, tag, value)
    if tag is Tag.POSITION:
        return None if (value, mode) == (Position.CURRENT, Mode.REFER) else Act(kind, POSITION, value)
    slots = [_SLOTS.get(tag, tag)] if tag is not Tag.VALUE else list(ontology.informable)
    spelt = ((slot, ontology.by_name[slot].spelling(value or text)) for slot in slots)
    kind = ActKind.INFORM if tag is Tag.NAME and mode in (Mode.REFER, Mode.CONFIRM) else kind
    return next((Act(kind, slot, spelling) for slot, spelling in spelt if spelling), None)


def _comparable(acts: Iterable[Act], ontology: Ontology) -> set[tuple[str, ...]]:
    """Courtesies and a bare `also` are optional. The labels do not tell flags from wishes, or landmarks."""
    found: set[tuple[str, ...]] = set()
    for kind, name, value in acts:
        role = ontology.by_name[name].role if name in ontology.by_name else None
        if role is Role.FLAG:
            found.add((ActKind.ASK if kind == ActKind.REQUEST else ActKind.WISH,))
        elif kind == ActKind.NEAR or role is Role.LANDMARK:
            found.add((ActKind.NEAR, value))
        elif kind == ActKind.WHEN and ":" in value:
            found.add((kind, name, CLOCK))
        elif kind not in (*COURTESIES, ActKind.NULL) and (name or kind != ActKind.ALSO):
            found.add((kind,) if name in (TEXT, "") else (kind, name, value))
    return found
