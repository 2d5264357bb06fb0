"""Towns of random shape, so that a policy trained across them cannot depend on any one."""

from random import Random

from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology, Slot

DETAILS = ("addr", "phone", "comment", "website")


def generate_town(rng: Random) -> Town:
    """30 to 600 venues and 2 to 10 constraints, some skewed, patchy, multi-valued or tied to a type."""
    types = tuple(f"kind {number}" for number in range(rng.choice((0, 0, 2, 3, 5))))
    names = ["area", *(f"slot{number}" for number in range(rng.choice((1, 2, 2, 3, 4, 5, 7, 9))))]
    slots = [_slot(name, types, rng) for name in rng.sample(names, len(names))]
    if types:
        slots.insert(0, Slot("type", True, types))
    size = round(30 * 20 ** rng.random())
    columns = [_column(slot, size, rng) for slot in slots]
    venues = []
    for row in range(size):
        kind = columns[0][row]
        fields = {
            slot.name: column[row]
            for slot, column in zip(slots, columns, strict=True)
            if column[row] and (not slot.types or kind in slot.types)
        }
        venues.append(Venue(str(row), f"venue {row}", fields | {slot: f"{slot} {row}" for slot in DETAILS}))
    name = Slot("name", True, tuple(venue.name for venue in venues))
    return Town(Ontology((*slots, name, *map(Slot, DETAILS))), venues)


def _slot(name: str, types: tuple[str, ...], rng: Random) -> Slot:
    values = tuple(f"{name} {number}" for number in range(rng.choice((2, 3, 3, 4, 5, 7, 12, 25, 80))))
    return Slot(name, True, values, (rng.choice(types),) if types and rng.random() < 0.4 else ())


def _column(slot: Slot, size: int, rng: Random) -> list[str | tuple[str, ...]]:
    skew, tidy = rng.uniform(0, 1.3), slot.name == "type" or rng.random() < 0.7
    missing, doubled = (0.0, 0.0) if tidy else (rng.uniform(0, 0.8), rng.choice((0.0, 0.3)))
    popularity = [rank**-skew for rank in range(1, len(slot.values) + 1)]
    first, second = (rng.choices(slot.values, popularity, k=size) for _ in range(2))
    return [
        "" if rng.random() < missing else (one, other) if one != other and rng.random() < doubled else one
        for one, other in zip(first, second, strict=True)
    ]
