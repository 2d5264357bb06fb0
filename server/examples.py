"""Things that a visitor could say in this town, for a front-end to suggest."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from db.town import Pairs, Town
from db.venue import Venue
from dialogue.guide import Guide
from language.utterance import Utterance
from language.wording import Wording
from ontology.acts import Act
from ontology.hypotheses import understand
from ontology.schema import Ontology

SEARCHES = 3
LONGEST = 64  # characters
VENUES_TRIED = 4  # for each example


def describer(ontology: Ontology) -> Callable[[Pairs], str]:
    """Words constraints as the guide would: "A cheap restaurant serving thai food"."""
    wording = Wording(replace(ontology, wording=ontology.wording | {"impl-conf": "{thing}"}))
    return lambda pairs: wording.say(tuple(Act("impl-conf", *pair) for pair in pairs)).text


def openers(guide: Guide) -> list[str]:
    """A few searches that have an answer, and a name. The decoder is known to understand each."""
    town, describe = guide.town, describer(guide.town.ontology)
    found: list[str] = []

    def add_first(candidates: Iterator[tuple[str, Pairs]]) -> None:
        for text, pairs in candidates:
            if len(text) <= LONGEST and text not in found and _is_read_as(guide, text, pairs):
                return found.append(text)

    for at, venues in enumerate(_venues_of_common_types(town)):
        searches = [_search_for(venue, kind, town.ontology, at) for kind, venue in venues]
        add_first((describe(pairs), pairs) for pairs in searches if pairs)
    named = town.search().sample[:: 1 + len(town.search().sample) // (2 * VENUES_TRIED)]
    add_first((f"Tell me about {venue.name}", (("name", venue.name),)) for venue in named)
    return found


def _venues_of_common_types(town: Town) -> Iterator[list[tuple[Pairs, Venue]]]:
    types = town.search().split("type").most_common() if "type" in town.ontology.informable else []
    kinds: list[Pairs] = [(("type", kind),) for kind, _ in types if kind] or [()]
    for at in range(SEARCHES):
        kind = kinds[at % len(kinds)]
        fullest = sorted(town.search(kind).sample, key=lambda venue: -len(venue.fields))
        yield [(kind, venue) for venue in (fullest[at:] or fullest)[:VENUES_TRIED]]


def _search_for(venue: Venue, kind: Pairs, ontology: Ontology, variety: int) -> Pairs:
    """Its type, the first thing that a guide would ask, and sometimes one more."""
    slots = [slot for slot in ontology.constraints if slot != "type" and venue.values(slot)]
    chosen = slots[:1] + slots[1 + variety % 2 :][:1] if len(slots) > 3 else slots[:1]
    return (*kind, *((slot, venue.values(slot)[0]) for slot in chosen))


def _is_read_as(guide: Guide, text: str, pairs: Pairs) -> bool:
    ontology = guide.town.ontology
    readings = understand(guide.decoder.decode(Utterance(text=text), ()), (), ontology).hypotheses
    meant = {Act("inform", slot, ontology.by_name[slot].spelling(value) or "") for slot, value in pairs}
    return bool(readings) and {act for act in readings[0].acts if act.slot} == meant
