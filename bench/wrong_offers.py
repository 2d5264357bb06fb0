"""What real callers do after a wrong offer or a question, which is what the simulated user is fitted to.

python -m bench.wrong_offers CORPUS VENUES.json
"""

import json
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lab.corpus import Call, Corpus
from ontology.acts import DONTCARE, ActKind, Acts

MOST_COUNTED = 4

Venues = dict[str, dict[str, str]]


class WrongOffer(NamedTuple):
    kind: str  # whether the system spoke the wrong value, and whether the caller had stated the right one
    reaction: str
    last: bool  # no other venue was offered afterwards


def wrong_offers(call: Call, venues: Venues) -> Iterator[WrongOffer]:
    """Each new venue that fails the caller's task, in a slot where it also fails what they have said."""
    offered = [next((a.value for a in turn.system if a.kind == ActKind.OFFER), "") for turn in call.turns]
    stated: dict[str, str] = {}
    current = ""
    for at, (turn, name) in enumerate(zip(call.turns, offered, strict=True)):
        assert turn.labels
        if name and name != current:
            current, venue = name, venues[name]
            unmet = {s for s, v in call.task if {DONTCARE, venue.get(s)}.isdisjoint((v, stated.get(s, v)))}
            spoken = {act.slot for act in turn.system if act.kind == ActKind.INFORM}
            kind = "spoken" if unmet & spoken else "unspoken, stated" if unmet & stated.keys() else "unspoken"
            if unmet:
                yield WrongOffer(
                    kind, reaction(turn.labels.semantics, unmet), set(offered[at:]) <= {"", name}
                )
        stated = turn.labels.goals


def reaction(said: Acts, unmet: set[str]) -> str:
    kinds = {act.kind for act in said}
    if kinds & {ActKind.INFORM, ActKind.DENY, ActKind.NEGATE, ActKind.REQALTS}:
        return "objects"
    if any(act.slot in unmet for act in said):
        return "checks"
    return "goes on" if ActKind.REQUEST in kinds else "other"


def unsaid_wishes(call: Call) -> Iterator[tuple[str, bool]]:
    """Each question while a wish is unsaid and no search has been run, and whether it drew one out."""
    unsaid = {slot for slot, value in call.task if value != DONTCARE}
    for turn in call.turns:
        assert turn.labels
        kinds = {act.kind for act in turn.system}
        if not unsaid or kinds & {ActKind.OFFER, ActKind.CANTHELP}:
            return
        drew = any(act.kind == ActKind.INFORM and act.slot in unsaid for act in turn.labels.semantics)
        if asked := {act.slot for act in turn.system if act.kind == ActKind.REQUEST}:
            yield "the right slot" if asked & unsaid else "another slot", drew
        elif ActKind.WELCOME in kinds:
            yield "an open question", drew
        unsaid -= turn.labels.goals.keys()


def main(corpus: str, venue_file: str) -> None:
    venues = {venue["name"]: venue for venue in json.loads(Path(venue_file).read_text())["venues"]}
    by_kind, verdicts, questions = defaultdict(list), defaultdict(list), defaultdict(list)
    for call in Corpus(corpus).calls():
        offers = list(wrong_offers(call, venues))
        verdicts[min(len(offers), MOST_COUNTED)].append(bool(call.success))
        for offer in offers:
            by_kind[offer.kind].append(offer)
        for question, drew in unsaid_wishes(call):
            questions[question].append(drew)
    for kind, offers in sorted(by_kind.items()):
        shares = [f"{name} {n / len(offers):.2f}" for name, n in Counter(o.reaction for o in offers).items()]
        kept = statistics.fmean(offer.last and offer.reaction == "goes on" for offer in offers)
        print(f"{kind}: {len(offers)} offers; {', '.join(sorted(shares))}; goes on and keeps it {kept:.2f}")
    for count, found in sorted(verdicts.items()):
        print(f"{count} wrong offers: {len(found)} calls, {statistics.fmean(found):.3f} rated a success")
    for question, found in sorted(questions.items()):
        print(f"{question}: {len(found)} times, {statistics.fmean(found):.2f} drew out an unsaid wish")


if __name__ == "__main__":
    main(*sys.argv[1:])
