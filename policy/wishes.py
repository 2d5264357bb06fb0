"""Wishes that no slot holds, looked for in what the office has written about each venue."""

from collections.abc import Collection, Iterable
from itertools import islice, takewhile

from msgspec.structs import replace

from db.index import Matches
from db.venue import Venue
from ontology.acts import Act, ActKind
from ontology.arguments import TEXT, unchecked
from ontology.schema import FREE, Role
from policy.context import Context
from policy.decision import Decision
from policy.thresholds import MOST_COMPARED, MOST_READ, WISH_IN_A_NAME

_OF_A_VENUE = frozenset(
    {ActKind.INFORM, ActKind.MISSING_VALUE, ActKind.ROUTE, ActKind.OPENING, ActKind.COMPARE}
)


def wishes_met(context: Context, venue: Venue, wishes: Iterable[str] | None = None) -> float:
    """How many of these wishes, or the errand's, it is said to meet."""
    library, wishes = context.library, context.errand.wishes if wishes is None else wishes
    return sum(
        [1 if library.quote(venue, w) else WISH_IN_A_NAME * library.is_named_for(venue, w) for w in wishes]
    )


def to_read(context: Context, matches: Matches) -> list[Venue]:
    """Those whose names and entries are looked through, the nearest first."""
    centre = context.centre
    return (matches.nearest(*centre, MOST_READ) if centre else []) or matches.page(0, MOST_READ)


def meeting_wishes(context: Context, matches: Matches, seen: Collection[str], limit: int) -> list[Venue]:
    """The first few unseen venues that meet a wish, those that meet most first."""
    if not (wishes := context.errand.wishes):
        return []
    likely = context.library.mentioning(to_read(context, matches), wishes)
    counts = ((wishes_met(context, venue), venue) for venue in likely if venue.id not in seen)
    ranked = sorted(islice((pair for pair in counts if pair[0]), MOST_COMPARED), key=lambda pair: -pair[0])
    return [venue for _, venue in ranked[:limit]]


def with_quotes(context: Context, decision: Decision) -> Decision:
    """The reply with the sentence that shows each venue to meet a wish, in place of the admission.

    A wish that an earlier venue met is admitted to with the first that does not.
    """
    errand, venues = context.errand, context.town.venues
    if not (errand.wishes and decision.offers):
        return decision
    fresh = [act.value for act in context.intents.of(ActKind.WISH)]
    offers = iter(decision.offers)
    acts: list[Act] = []
    quotes: list[Act] = []
    met: set[str] = set()
    unmet: set[str] = set()
    for at, act in enumerate(decision.acts):
        if act.kind not in _OF_A_VENUE:
            acts, quotes = acts + quotes, []
        acts.append(act)
        if act.kind == ActKind.OFFER and (offer := next(offers)).errand == errand.number:
            for wish in fresh if offer.venue == errand.venue else errand.wishes:
                sentence = context.library.quote(venues[offer.venue], wish)
                (met if sentence else unmet).add(wish)
                quote = _as_an_act(context, venues[offer.venue], sentence) if sentence else None
                if quote and quote not in (*quotes, *_said_of(decision, at)):
                    quotes.append(quote)
    owed = [wish for wish in errand.wishes if wish in unmet and wish not in fresh and _was_met(context, wish)]
    settled = {unchecked(wish) for wish in met - unmet}
    said = [act for act in (*acts, *quotes) if act not in settled]
    return replace(decision, acts=(*map(unchecked, owed), *said))


def _as_an_act(context: Context, venue: Venue, sentence: str) -> Act:
    """The office's words are quoted, but a price is a fact."""
    prices = context.ontology.slots_for(Role.PRICE, Role.TARIFF)
    if slot := next((slot for slot in prices if sentence in venue.values(slot)), None):
        return Act(ActKind.INFORM, slot, sentence)
    if sentence != FREE or not prices:
        return Act(ActKind.QUOTE, TEXT, sentence)
    return Act(ActKind.INFORM, next((slot for slot in prices if venue.has(slot, FREE)), prices[-1]), FREE)


def _said_of(decision: Decision, at: int) -> Iterable[Act]:
    """The facts that follow the offer at this position."""
    return takewhile(lambda act: act.kind in _OF_A_VENUE, decision.acts[at + 1 :])


def _was_met(context: Context, wish: str) -> bool:
    last = context.town.venues.get(next(reversed(context.visit.offered(context.errand)), ""))
    return bool(last and context.library.quote(last, wish))
