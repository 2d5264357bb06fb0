"""What the office has written about one town, arranged so that a question or a wish is quick to look up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from db.answers.answer import Answer, Answers
from db.answers.encoding import encoded
from db.names import Names
from db.town import Town
from db.venue import Venue
from db.vocabulary.fields import is_free
from language.answers.matcher import Shelf, load_matcher
from language.answers.prices import read_ceiling
from language.answers.subjects import is_for_no_charge
from language.answers.wishes import read_wish, sentences, spellings, statements
from language.utterance import Scored
from ontology.acts import NAME
from ontology.schema import FREE, Role, Slot
from policy.unlisted import Unlisted

MOST_SHELVES = 1024
MOST_ENTRIES = 4096  # venues whose words are remembered
MOST_UNLISTED = 128  # values whose venues are remembered

_NOT_DESCRIBING = frozenset({"website", "email", "postcode", "country", "transport"})


class Found(NamedTuple):
    """A `Match`, with its answer."""

    answer: Answer
    question: str
    p: float
    share: float
    meaning: float
    has_its_subject: bool


class Library:
    """The models are loaded, and a venue's texts arranged, when they are first needed."""

    def __init__(self, town: Town) -> None:
        self._answers = answers = town.answers
        self._language = town.ontology.language  # that of the answers which state none
        self._tariff = town.ontology.slot_for(Role.TARIFF)
        self._price_range = town.ontology.slot_for(Role.PRICE)
        self._kind = town.ontology.kind
        self._names = cache(partial(Names, town.ontology.by_name[NAME].values))
        texts = _Texts(answers, town.venues, [slot for slot in town.ontology.slots if _describes(slot)])
        self._shelf = lru_cache(MOST_SHELVES)(texts.shelf)
        self._spellings = lru_cache(MOST_ENTRIES)(texts.spellings)
        self._quote = lru_cache(MOST_ENTRIES)(texts.quote)
        unlisted = Unlisted(town.ontology, town.rows, texts.written, texts.passages, self._quote)
        self.said_to_be = lru_cache(MOST_UNLISTED)(unlisted.said_to_be)
        prices = cache(partial(_distinct, town.rows, self._tariff))
        self.prices_above = lru_cache(MOST_UNLISTED)(partial(_prices_above, prices))
        self.has_entries = bool(texts.descriptions) or len(answers) > len(answers.about(None))

    def find(self, venue: str | None, heard: Sequence[Scored], language: str, floor: float) -> Found | None:
        """The likeliest of a venue's answers or, for None, of the town's. See `Matcher.match`."""
        if not (answers := self._answers.about(venue)):
            return None
        languages = (language, None) if language == self._language else (language,)
        match = load_matcher().match(self._shelf(venue), heard, languages, floor)
        return Found(answers[match.answer], *match[1:]) if match else None

    def mentioning(self, venues: Iterable[Venue], wishes: Sequence[str]) -> Iterator[Venue]:
        """Those of the venues that have the words of any of the wishes, and so are worth reading."""
        read = [read_wish(wish) for wish in wishes]
        keywords = {word for wish in read for word in wish.keywords}
        names = {name.casefold() for word in keywords for name in self._names().having(word)}
        for venue in venues:
            is_said = self.has_entries and any(wish.may_be_in(self._spellings(venue.id)) for wish in read)
            if is_said or venue.name.casefold() in names or any(self._price(venue, w) for w in wishes):
                yield venue

    def is_named_for(self, venue: Venue, wish: str) -> bool:
        """Whether its name has the wish's chief word, and with its kind has all of them."""
        read, named = read_wish(wish), spellings(venue.name)
        kinds = spellings(" ".join(venue.values(self._kind)))
        return not named.isdisjoint(read.keywords) and read.may_be_in(named | kinds)

    def quote(self, venue: Venue, wish: str) -> str | None:
        """The sentence of a venue's description or answers which says that it meets a wish."""
        is_said = read_wish(wish).may_be_in(self._spellings(venue.id))
        return self._price(venue, wish) or (self._quote(venue.id, wish) if is_said else None)

    def _price(self, venue: Venue, wish: str) -> str | None:
        """Its price, if that is free as wished, or if the wish is a ceiling that it meets."""
        price = " ".join(venue.values(self._tariff) or venue.values(self._price_range))
        price = FREE if is_free(price) else price
        if ceiling := read_ceiling(wish):
            return price if ceiling.is_met_by(price) else None
        return FREE if price == FREE and (is_free(wish) or is_for_no_charge(wish)) else None


_LIBRARIES: WeakKeyDictionary[Town, Library] = WeakKeyDictionary()


def library_of(town: Town) -> Library:
    """It lasts as long as this revision of the town does."""
    return _LIBRARIES.get(town) or _LIBRARIES.setdefault(town, Library(town))


class _Texts(NamedTuple):
    """What a Library caches, by venue id. It does not hold the town, which can so be freed."""

    answers: Answers
    venues: Mapping[str, Venue]
    descriptions: list[Slot]

    def shelf(self, key: str | None) -> Shelf:
        """Vectors come from the database, but for a town that is not in one or that other weights encoded."""
        matcher, answers = load_matcher(), self.answers.about(key)
        fresh = encoded(answers, self.venues, matcher)
        vectors = [fresh.get(answer.id, answer).vectors for answer in answers]
        return matcher.shelf(answers, vectors, self.venues[key].name if key else "")

    def spellings(self, key: str) -> Set[str]:
        return spellings(" ".join(self.passages(key)))

    def quote(self, key: str, wish: str) -> str | None:
        return read_wish(wish).quote(self.passages(key), self.venues[key].name)

    def written(self, venue: Venue) -> str:
        """Its name and the words of its passages. A plain description need not be cut into sentences."""
        if self.answers.about(venue.id) or venue.has_translations:
            return " ".join([venue.name, *self.passages(venue.id)])
        return " ".join(
            [venue.name, *[text for slot in self.descriptions for text in venue.values(slot.name)]]
        )

    def passages(self, key: str) -> list[str]:
        venue, described = self.venues[key], []
        for slot in self.descriptions:
            heading, is_prose = (slot.label or slot.name).replace("_", " "), slot.role is Role.DESCRIPTION
            fields = [field for field in venue.fields if field.partition("@")[0] == slot.name]
            for text in [text for field in fields for text in venue.values(field)]:
                described += sentences(text) if is_prose else [f"{heading}: {text.replace(';', ',')}"]
        return described + [said for a in self.answers.about(key) for said in statements(a.questions, a.text)]


def _distinct(venues: list[Venue], slot: str) -> set[str]:
    return {value for venue in venues for value in venue.values(slot) if not venue.values(slot)[1:]}


def _prices_above(prices: Callable[[], set[str]], wish: str) -> frozenset[str]:
    """Those of the town's prices that are known to break the wish, if it is a ceiling."""
    ceiling = read_ceiling(wish)
    return frozenset(filter(ceiling.is_broken_by, prices()) if ceiling else ())


def _describes(slot: Slot) -> bool:
    """Whether a slot may speak of a wish: the description, or a column of the office's own."""
    return slot.role is Role.DESCRIPTION or (slot.role is Role.OTHER and slot.name not in _NOT_DESCRIBING)
