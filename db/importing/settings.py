"""The settings that follow from a town's venues: its time zone, its country and the language of its texts."""

from collections import Counter
from collections.abc import Sequence

from babel.core import get_global
from msgspec.structs import replace

from db.importing.geography import median_point, timezone_at
from db.text import words
from db.venue import Venue
from ontology.schema import Ontology

_COMMON_WORDS = {
    "en": "the and with of is for from to",
    "de": "der die das und mit ist fur von ein eine im",
    "es": "el los las y con por para una del que",
    "fr": "le les et avec est pour une des du au",
    "it": "il gli della delle nel che di una con del per",
}
_SAMPLE = 200  # descriptions


def with_clock(ontology: Ontology, venues: Sequence[Venue]) -> Ontology:
    """The time zone and the country follow from where the venues are, unless they are set."""
    if ontology.timezone and ontology.country:
        return ontology
    local = timezone_at(point) if (point := median_point(venues)) else ""
    territory = get_global("zone_territories").get(local or ontology.timezone, "")
    country = territory if territory.isalpha() else ""  # UTC's is "001", the world
    return replace(ontology, timezone=ontology.timezone or local, country=ontology.country or country)


def with_language(ontology: Ontology, venues: Sequence[Venue]) -> Ontology:
    """The language that most descriptions are plainly in, if there is one."""
    texts = [text for venue in venues if "comment" in venue.fields for text in venue.values("comment")]
    sample = texts[:: len(texts) // _SAMPLE + 1]
    for language, count in Counter(filter(None, map(_language_of, sample))).most_common(1):
        if 2 * count > len(sample):
            return replace(ontology, language=language)
    return ontology


def _language_of(text: str) -> str | None:
    found = set(words(text[:1000]))
    counts = Counter(
        {code: len(found.intersection(common.split())) for code, common in _COMMON_WORDS.items()}
    )
    (language, most), (_, next_most) = counts.most_common(2)
    return language if most > max(next_most, 1) else None
