"""The usual fields of a venue, and the values that they are known to take."""

from collections.abc import Iterable

from db.text import key
from db.vocabulary.lists import Thesaurus, items, load
from ontology.schema import FREE, Slot

ASKED_IN_ORDER = ("type", "food", "stars", "drinks", "area", "pricerange", "music", "near")
PLACES = ("neighbourhood", "region", "locality")  # each can stand in for `area`, the likeliest first
LISTS = frozenset({"type", "food", "drinks", "music", "near", "alias"})  # commas divide their cells
MARKS = ("pick", "closed")  # yes or no, from the office to the guide; nobody searches by them
# Fields that go to make others, and are never slots.
ADDRESS_PARTS = frozenset({"street", "streettype", "housenumber"})
PARTS = ADDRESS_PARTS | {"id", "attribution", "lat", "lon", "point"}
# The API and the acts give these names another meaning.
RESERVED = frozenset({"this", "slot", "count", "method", "limit", "offset"})

_KNOWN = load("values")

PRICES, AREAS, FOODS = (Thesaurus(_KNOWN["values"][slot]) for slot in ("pricerange", "area", "food"))
LABELS = {slot: items(labels) for slot, labels in _KNOWN["labels"].items()}
FLAGS = (*items(_KNOWN["flags"]["slots"]), *MARKS)
_LONGEST_FREE = 20  # characters
_YES_OR_NO = {word: value for value in ("true", "false") for word in items(_KNOWN["flags"][value])}


def yes_or_no(text: str) -> str | None:
    return _YES_OR_NO.get(key(text))


def is_free(price: str) -> bool:
    """Whether a price says no more than that, as "Free entry" and "gratis" do."""
    return len(price) <= _LONGEST_FREE and PRICES.meaning(price) == FREE


def in_order(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """As a guide would ask."""
    rank = {name: at for at, name in enumerate(ASKED_IN_ORDER)}
    return tuple(
        sorted(slots, key=lambda s: (not s.searchable, s.name == "name", rank.get(s.name, len(rank))))
    )
