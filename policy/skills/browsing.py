"""What the town has: its kinds of place, of food, or of anything else that can be searched."""

from db.query import without
from ontology.acts import Act, ActKind, Occasion
from ontology.schema import Role
from policy.context import Context
from policy.decision import Decision
from policy.offers import apology, options_in
from policy.ranking import leading
from policy.skills.listing import in_brief, wants_more_picks
from policy.thresholds import MOST_LISTED


def at_a_loss(context: Context) -> Decision | None:
    """A visitor who has not answered "what kind of place?", nor said anything else, hears what there is."""
    asking = Act(ActKind.REQUEST, context.ontology.kind)
    if not context.visit.in_words or context.last.acts != (asking,) or context.settled or context.has_content:
        return None
    options = options_in(context.ontology.informable[asking.slot], context.matches)
    return Decision((*options, asking), "The caller has not said what they want.") if options else None


def browse(context: Context) -> Decision | None:
    """The commonest values of a slot, among the venues that meet the rest of the search."""
    ontology, wanted = context.ontology, context.query.wanted
    if any(act.kind == ActKind.BROWSE for act in context.understood.ignored) and not context.describes:
        return Decision(context.last.waiting, "The town has no such slot, as the reply admits.")
    wants_a_tip = context.intents.has(ActKind.RECOMMEND) or wants_more_picks(context)
    is_open_ended = (wants_a_tip and not wanted and not context.query.origin) or _only_says_where(context)
    names = [act.slot for act in context.intents.of(ActKind.BROWSE)]
    if not (slot := ontology.informable.get(names[0] if names else ontology.kind if is_open_ended else "")):
        return None
    members = {member for name, value in wanted if name == slot.name for member in slot.groups.get(value, ())}
    # Asked what else there is, a visitor does not mean within the wishes that they had of a hotel.
    rest = () if slot.name == ontology.kind and not context.describes else wanted
    matches = context.search(without(rest, slot.name))
    if context.intents.anchor and (near := context.nearby(matches)).count:
        matches = near
    elif matches.count and not (members or context.describes or matches.commonest(slot.name)[1:]):
        matches = context.town.search(())  # the earlier search leaves no choice, so it is not what is meant
    if len(options := options_in(slot, matches, members)) == 1 and members and context.matches.count:
        venues = leading(context, context.matches, (), MOST_LISTED)
        return in_brief(context, venues, Occasion.LIST).because("They are all of one kind.")
    if options:
        acts, asked = (*options, Act(ActKind.REQUEST, slot.name)), (Act(ActKind.BROWSE, slot.name),)
        return Decision(acts, "The caller asked what there is.", asked=asked)
    acts = (Act(ActKind.NO_ANSWER),) if matches.count else apology(context)
    return Decision(acts, "No venue that fits has such a value.")


def _only_says_where(context: Context) -> bool:
    """Whether a part of town is all that is wanted, as in "what's in the old town?"."""
    roles = {context.ontology.role_of(slot) for slot, _ in context.query.wanted}
    is_bare = not (context.intents.acts or context.name or context.has_request or context.errand.venue)
    is_placed = bool(roles and context.stated) and roles <= {Role.AREA, Role.PLACE}
    return context.visit.in_words and is_bare and is_placed and context.ontology.kind in context.splits
