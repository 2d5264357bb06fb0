"""Whether the guide admits what it cannot answer, check, do or find."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from db.importing.build import read_town
from db.town import Town
from lab.understanding.corpora import clinc, dstc9, mit
from lab.understanding.corpora.archives import Archive
from lab.understanding.evaluation.talks import Opener, Row, described, kinds, likeliest, offered, share_of
from ontology.acts import NAME, ActKind

# No name of these towns is in any training corpus.
NAMED_TOWNS = (
    "ireland-attractions.csv",
    "melbourne-landmarks.xlsx",
    "iceland-*.json",
    "london-museums.geojson",
)
NAMES_ASKED = 150  # of each town, both among those kept and among those taken out
FRAMES = (
    "{}",
    "I'm looking for {}",
    "What's the phone number of {}?",
    "Can you tell me about {}, please?",
    "where is {}",
    "We'd like the address for {}.",
)

_ADMISSIONS = {ActKind.NO_ANSWER, ActKind.MISSING_VALUE, ActKind.UNCHECKED, ActKind.DECLINE}
_ANNOUNCEMENTS = {ActKind.CANTHELP, ActKind.UNCHECKED, ActKind.IMPLICIT_CONFIRM}  # "I think you mean..."
_SEARCHING = {ActKind.OFFER, ActKind.SELECT, ActKind.EXPLICIT_CONFIRM, ActKind.CANTHELP}
_HAS_A_SLOT = re.compile(r"wi-?fi|internet|park|reserv|book", re.I)


def town_of(data: Path, pattern: str) -> Town:
    return read_town(*sorted((data / "towns").glob(pattern)))


def questions(data: Path, opener: Opener) -> Iterator[Row]:
    """DSTC9's dev questions about the held-out venues, on topics for which Cambridge's data has no field."""
    town = town_of(data, "cambridge-*.json")
    start, admitted, invented = opener(town), [], []
    for venue in dstc9.venues(Archive(data, "dstc9")):
        if venue.is_held_out and (name := town.ontology.by_name[NAME].spelling(venue.name)):
            for text, right in venue.asked:
                if not _HAS_A_SLOT.search(f"{text} {venue.stored[right]}"):
                    talk = start()
                    talk.say(hypotheses=[{"act": [{"act": "inform", "slots": [[NAME, name]]}], "score": 1.0}])
                    reply = talk.say(text, explain=True)
                    answers = not kinds(reply).isdisjoint([ActKind.AFFIRM, ActKind.NEGATE])
                    admitted.append((not kinds(reply).isdisjoint(_ADMISSIONS), described(text, reply)))
                    invented.append((answers or bool(offered(reply) - {name}), described(text, reply)))
    yield share_of("A question that the data cannot answer is admitted to", admitted)
    yield share_of("The same gets a yes, a no or another venue", invented, is_wanted=False)


def wishes(data: Path, opener: Opener) -> Iterator[Row]:
    """The MIT searches that were set aside, where no name is asked for and Cambridge has no flag to check."""
    start = opener(town_of(data, "cambridge-*.json"))
    outcomes: dict[bool, list[tuple[bool, str]]] = {True: [], False: []}
    for search in mit.searches(Archive(data, "mit-restaurant"), "dev"):
        if not search.has("Restaurant_Name") and not _HAS_A_SLOT.search(search.text):
            reply = start().say(search.text, explain=True)
            # Some are questions about one venue. A quote meets a wish, unless it follows a refusal.
            is_quoted = ActKind.QUOTE in kinds(reply) and ActKind.CANTHELP not in kinds(reply)
            is_told = is_quoted or not kinds(reply).isdisjoint([ActKind.UNCHECKED, ActKind.NO_ANSWER])
            outcomes[search.has("Amenity")].append((is_told, described(search.text, reply)))
    yield share_of("A search with an amenity that cannot be checked is told so", outcomes[True])
    yield share_of("A search with no amenity is told so", outcomes[False], is_wanted=False)


def other_business(data: Path, opener: Opener) -> Iterator[Row]:
    start, declined, searched = opener(town_of(data, "cambridge-*.json")), [], []
    for text in clinc.other_business(Archive(data, "clinc150")):
        reply = start().say(text, explain=True)
        declined.append((ActKind.DECLINE in kinds(reply), described(text, reply)))
        has_goal = any(likeliest(reply, slot)[0] for slot in reply["belief"]["goals"])
        searched.append((has_goal or not kinds(reply).isdisjoint(_SEARCHING), described(text, reply)))
    yield share_of("A request that is not for a tourist guide is declined", declined)
    yield share_of("The same is taken for a search", searched, is_wanted=False)


def names(data: Path, opener: Opener) -> Iterator[Row]:
    """A quarter of each town's names are taken out. A name is asked for as written, or in lower case."""
    reached, substituted = [], []
    for pattern in NAMED_TOWNS:
        whole = town_of(data, pattern)
        listed = sorted(whole.ontology.by_name[NAME].values, key=lambda name: zlib.crc32(name.encode()))
        removed, kept = listed[: len(listed) // 4], listed[len(listed) // 4 :]
        start = opener(_without(whole, set(removed)))
        for at, name in enumerate([*kept[:NAMES_ASKED], *removed[:NAMES_ASKED]]):
            text = FRAMES[at % len(FRAMES)].format(name.lower() if at % 5 < 2 else name)
            reply = start().say(text, explain=True)
            if name in kept:
                # Where several venues share the name, the guide asks which is meant.
                is_reached = likeliest(reply, NAME)[0] == name or name in offered(reply)
                reached.append((is_reached, described(text, reply)))
            else:
                is_announced = not kinds(reply).isdisjoint(_ANNOUNCEMENTS)
                substituted.append((bool(offered(reply)) and not is_announced, described(text, reply)))
    yield share_of("A stored venue, asked for by name, is reached", reached)
    yield share_of("A name that the town lacks gets another venue, unannounced", substituted, is_wanted=False)


def _without(town: Town, removed: set[str]) -> Town:
    slots = tuple(
        replace(
            slot,
            values=tuple(value for value in slot.values if value not in removed),
            aliases={
                value: tuple(alias for alias in aliases if alias not in removed)
                for value, aliases in slot.aliases.items()
                if value not in removed
            },
        )
        for slot in town.ontology.slots
    )
    return Town(
        replace(town.ontology, slots=slots), [venue for venue in town.rows if venue.name not in removed]
    )
