"""What is said about where a venue is: how far, which way, and roughly how long on foot."""

import math

from db.distance import line_between
from db.index import Matches
from db.query import Origin
from db.town import origin_at
from db.venue import Venue
from ontology.acts import HERE, NEARBY, Act, ActKind
from ontology.arguments import BEARINGS
from ontology.schema import Role
from policy.context import Context
from policy.intents import ABOUT_THE_WAY
from policy.thresholds import FAR, LONGEST_WALK, OUT_OF_TOWN, OUTLYING, WALKED_IN_A_MINUTE

LOCALITY = "locality"
FAR_AWAY = Act(ActKind.ROUTE, "far", "true")
UNKNOWN_POSITION = NEARBY._replace(kind=ActKind.CANTHELP)  # a search has no point to be near
UNKNOWN_ORIGIN = Act(ActKind.ROUTE, "unknown", "origin")
UNKNOWN_DESTINATION = Act(ActKind.ROUTE, "unknown", "destination")
NO_POSITIONS = Act(ActKind.ROUTE, "unknown", "positions")


def metres_between(origin: Origin, venue: Venue) -> float | None:
    end = origin_at(venue)
    return line_between(origin[:2], end[:2])[0] if end else None


def route(origin: Origin | None, venue: Venue) -> list[Act]:
    """The straight line from the origin, to two figures, or an admission that one end is not known."""
    if (end := origin_at(venue)) is None or origin is None:
        return [UNKNOWN_ORIGIN if end else UNKNOWN_DESTINATION]
    metres, direction = line_between(origin[:2], end[:2])
    rounded = max(round(float(f"{metres:.2g}"), -1), 10)
    parts = {"metres": f"{rounded:.0f}", "origin": origin.name, "direction": direction}
    if metres <= LONGEST_WALK:
        parts["minutes"] = str(max(round(metres / WALKED_IN_A_MINUTE), 1))
    return [Act(ActKind.ROUTE, *part) for part in parts.items()] + ([FAR_AWAY] if metres > FAR else [])


def out_of_town(context: Context, venue: Venue) -> list[Act]:
    """The way to a venue that lies far from the town sought, though its address is there.

    Where nothing says where that town is, it is a warning that its venues are far apart.
    """
    if not ((town := _town_sought(context)) and venue.has(*town)):
        return []
    if middle := context.town.middle_of(*town):
        return route(middle, venue) if (metres_between(middle, venue) or 0) > OUT_OF_TOWN else []
    return spread(context, context.town.search((town,)))


def with_outlying(context: Context, venue: Venue, acts: list[Act]) -> list[Act]:
    """The acts with the way from the centre in place of "in the west of town", for a venue far outside."""
    area = context.ontology.slot_for(Role.AREA)
    parts = [act for act in acts if act[:2] == (ActKind.INFORM, area) and act.value.lower() in BEARINGS]
    if not (parts and context.town.extent) or context.town.is_region:
        return acts
    middle, radius = context.town.extent
    if (metres_between(middle, venue) or 0) <= max(OUT_OF_TOWN, OUTLYING * radius):
        return acts
    is_placed = any(act.kind == ActKind.ROUTE for act in acts) and area not in context.asked_slots
    return [act for act in acts if act not in parts] + ([] if is_placed else route(middle, venue)[:3])


def spread(context: Context, matches: Matches) -> list[Act]:
    """A warning if these venues of the town sought do not all lie in one place."""
    if not ((town := _town_sought(context)) and (centre := matches.centre)):
        return []
    is_spread = matches.within(*centre, OUT_OF_TOWN).count < matches.within(*centre, math.inf).count
    return [Act(ActKind.ROUTE, "spread", town[1])] if is_spread else []


def _town_sought(context: Context) -> tuple[str, str] | None:
    """The slot and value, in a region, where an address may name a town that is an hour away."""
    if not (context.visit.beyond_dstc and context.town.is_region):
        return None
    towns = [pair for pair in context.query.wanted if pair[0] == LOCALITY]
    return towns[0] if len(towns) == 1 else None


def starting_point(context: Context, venue: Venue | None = None) -> Origin | None:
    """Where "how far is it?" is asked from: the point named, the visitor, or another errand's venue."""
    anchor = context.intents.anchor
    if context.intents.lost or (anchor and not (venue and anchor.venue == venue.id)):
        return anchor
    visit = context.visit
    earlier = map(origin_at, context.town.with_ids(errand.venue for errand in reversed(visit.earlier)))
    points = [Origin(*visit.location, HERE) if visit.location else None, context.query.origin, *earlier]
    if start := visit.start:  # a question that follows up the last has the same start
        is_in_hand = Act(ActKind.ROUTE, "origin", start.name) in context.last.acts
        points = [start, *points] if is_in_hand and context.intents.has(*ABOUT_THE_WAY) else [*points, start]
    return next((point for point in points if point and not (venue and point.venue == venue.id)), None)
