"""How many venues fit. A count names all that it went by, and admits to what it could not."""

from typing import NamedTuple

from db.index import Matches
from ontology.acts import NAME, Act, ActKind, Acts
from ontology.arguments import WISH, unchecked
from ontology.schema import Role
from policy.context import Context
from policy.offers import COUNT, exclusions, times
from policy.routes import spread
from policy.thresholds import SAME_DISTRICT
from policy.wishes import to_read


class Count(NamedTuple):
    venues: Matches
    acts: Acts
    notes: Acts  # on how far apart they lie, for the end of the reply


def count(context: Context) -> Count:
    """Those that fit, have the name of any chain sought, are near any point, and are said to meet wishes."""
    query, matches, chain = context.query, context.matches, chain_sought(context)
    named = [*query.wanted]
    if chain:
        named.append((NAME, chain))
        matches = context.search(tuple(named))
    notes = spread(context, matches)
    if query.origin and context.by_distance:
        matches = context.nearby(matches)
        named.append((context.ontology.slot_or_usual(Role.LANDMARK), query.origin.name))
        notes += [Act(ActKind.ROUTE, "radius", str(SAME_DISTRICT))] if context.town.is_region else []
    admitted = []
    for wish in context.errand.wishes:
        likely = context.library.mentioning(to_read(context, matches), [wish])
        if meeting := [venue for venue in likely if context.library.quote(venue, wish)]:
            matches = matches.keeping(meeting)
            named.append((WISH, wish))
        else:
            admitted.append(unchecked(wish))
    search = (*[Act(ActKind.IMPLICIT_CONFIRM, *pair) for pair in named], *times(context))
    is_named = named and not (exclusions(context) or query.hours_may_be_unknown)  # or else "like that"
    acts = (*admitted, *(search if is_named else ()), Act(ActKind.INFORM, COUNT, str(matches.count)))
    return Count(matches, acts, tuple(notes))


def chain_sought(context: Context) -> str | None:
    """The name that is asked for, if several venues have it."""
    return context.name if context.name and context.town.count_called(context.name) > 1 else None
