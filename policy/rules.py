"""What holds whatever a policy has learned. The policy chooses only where these rules leave a choice."""

from msgspec.structs import replace

from ontology.acts import Act
from ontology.hypotheses import Understood
from policy.actions import Policy, permitted, question
from policy.facts import checks
from policy.handcrafted import HandCrafted
from policy.memory import Decision
from policy.offers import offer
from policy.situation import LIKELY, Situation

SURE = 0.75  # enough to hang up
PLAIN = 0.9  # enough to take a turn at its word, even an unexpected one
MOST_SILENCES = 3
UNDERSTOOD = 0.2

HELP = Decision((Act("welcomemsg"),), occasion="help")
RESTART = Decision((Act("welcomemsg"),), occasion="restart")
GOODBYE = Decision((Act("bye"),))
ANYTHING_ELSE = Decision((Act("reqmore"),))
WHAT_ELSE = replace(ANYTHING_ELSE, occasion="more")

_PLEASANTRIES = frozenset({"thankyou", "ack", "affirm", "negate", "hello", "bye"})


def decide(
    policy: Policy, situation: Situation, understood: Understood, last: Decision
) -> tuple[Decision, str]:
    """The next system act, and why."""
    if understood.unknown:
        acts = tuple(Act("canthelp", slot, value) for _, slot, value in understood.unknown)
        return Decision(acts), "The town has no such value."
    ruled = _unanswerable(situation, understood) or _unheard(policy, situation, understood)
    ruled = ruled or _managing(situation, understood, last)
    ruled = ruled or _about_the_venue(situation, understood) or _small_talk(situation, understood, last)
    if ruled and not _nags(ruled[0], situation):
        return ruled
    decision, why = _ask(policy, situation)
    if decision.acts == last.acts and not situation.memory.misses and _is_doubtful(understood):
        return Decision((Act("repeat"), *decision.question)), "What was heard changes nothing."
    return decision, why


def restarts(understood: Understood) -> bool:
    return _scored("restart", understood) >= 0.6


def _ask(policy: Policy, situation: Situation) -> tuple[Decision, str]:
    action, why = policy.choose(situation)
    if not permitted(action, situation):
        action, why = HandCrafted().choose(situation)
    if action.kind != "offer":
        return Decision(question(action, situation)), why
    decision = offer(situation)
    return decision, "No venue is left that fits." if decision.acts[0].kind == "canthelp" else why


def _nags(decision: Decision, situation: Situation) -> bool:
    """Whether it asks the same question a third time running."""
    asking = decision.question
    return bool(asking) and situation.memory.questions == (asking, asking)


def _unanswerable(situation: Situation, understood: Understood) -> tuple[Decision, str] | None:
    """A question about something that the town records for no venue, such as wifi."""
    lacking = [a.slot for a in understood.ignored if a.kind == "request" and a.slot.isidentifier()]
    if not lacking or not (situation.browsing or situation.name):
        return None
    decision = offer(situation)
    if decision.venue is None:
        return None
    offered = decision.acts if _has_content(situation) else decision.acts[:1]
    name = situation.town.venues[decision.venue].name
    unknown = [Act("canthelp.missing_slot_value", slot, name) for slot in lacking]
    return replace(decision, acts=(*offered, *unknown)), "The town does not record that."


def _unheard(policy: Policy, situation: Situation, understood: Understood) -> tuple[Decision, str] | None:
    silences = situation.memory.silences
    if silences >= MOST_SILENCES:
        return replace(GOODBYE, occasion="give_up"), f"The caller was silent {silences} times running."
    if not silences and sum([score for acts, score in understood.hypotheses if acts]) >= UNDERSTOOD:
        return None
    # A question gives the caller something to hold on to. Once a venue is on offer, they lead.
    memory = situation.memory
    leading = situation.venue and not memory.misses and not memory.questions[1]
    asking = () if leading else _ask(policy, situation)[0].question
    if not asking and memory.misses and not memory.questions[1]:
        asking = ANYTHING_ELSE.acts
    if silences:
        return Decision((Act("canthear"), *asking)), "The caller was silent."
    slots = situation.town.ontology.by_name
    if leading and any(act.value and act.slot not in slots for act in understood.ignored):
        return ANYTHING_ELSE, "That means nothing here, so hearing it again would not help."
    return Decision((Act("repeat"), *asking)), "Nothing was understood."


def _managing(situation: Situation, understood: Understood, last: Decision) -> tuple[Decision, str] | None:
    """Acts about the call itself."""
    if restarts(understood):
        return None if situation.wanted or situation.name else (RESTART, "The caller asked to start again.")
    if situation.said("help") > LIKELY:
        return HELP, "The caller asked for help."
    if situation.said("repeat") > LIKELY and not _has_content(situation):
        return last, "The caller asked to hear it again."
    if situation.said("bye") <= LIKELY or (
        _has_request(situation) and not _only_leaves(situation, understood)
    ):
        return None
    if _scored("bye", understood) >= SURE or last.acts == ANYTHING_ELSE.acts:
        return GOODBYE, "The caller said goodbye."
    return ANYTHING_ELSE, "That may have been a goodbye, but it is too doubtful to hang up on."


def _only_leaves(situation: Situation, understood: Understood) -> bool:
    """A plain goodbye, which an earlier question that was never answered must not hold up."""
    return _scored("bye", understood) >= PLAIN and not _has_content(situation)


def _about_the_venue(situation: Situation, understood: Understood) -> tuple[Decision, str] | None:
    wants_facts = _has_request(situation) or situation.said("reqmore") > LIKELY
    if wants_facts and situation.browsing and not situation.memory.wants_another:
        return offer(situation), "The caller asked about the venue."
    if wants_facts and _scored("request", understood) >= PLAIN and (situation.wanted or situation.name):
        return offer(situation), "The caller is ready for details."
    asked = [act for act in checks(situation) if act.slot in situation.town.ontology.informable]
    if asked and not (situation.venue or situation.name):
        return Decision(
            (asked[0]._replace(kind="expl-conf"),)
        ), "The caller asked about a value, not a venue."
    return None


def _small_talk(situation: Situation, understood: Understood, last: Decision) -> tuple[Decision, str] | None:
    if _has_content(situation) or situation.memory.wants_another:
        return None
    if last.acts and last.acts[0].kind == "canthelp" and _scored("thankyou", understood) >= PLAIN:
        return ANYTHING_ELSE, "The caller accepts that there is no such place."
    if last.question == ANYTHING_ELSE.acts and (situation.venue or not situation.matches.count):
        # Something else may have been meant by an ignored act, but not by a stray one far down the list.
        if (
            _scored("negate", understood) > (PLAIN if understood.warnings else LIKELY)
            and not understood.ignored
        ):
            return GOODBYE, "The caller needs nothing else."
        if situation.said("affirm") > LIKELY:
            return WHAT_ELSE, "The caller needs something else."
    pleasant = sum([p for act, p in situation.heard.items() if act.kind in _PLEASANTRIES]) > LIKELY
    if pleasant and (last.venue or last.acts == ANYTHING_ELSE.acts) and situation.browsing:
        return ANYTHING_ELSE, "The caller seems content."
    return None


def _scored(kind: str, understood: Understood) -> float:
    """The front-end's own confidence: learned trust must not inflate it where a mistake is final."""
    total = 0.0
    for acts, score in understood.hypotheses:
        for act in acts:
            if act.kind == kind:
                total += score
                break
    return total


def _is_doubtful(understood: Understood) -> bool:
    return all(score < PLAIN for _, score in understood.hypotheses)


def _has_request(situation: Situation) -> bool:
    requested = situation.belief.requested
    return bool(requested and max(requested.values()) > LIKELY) or bool(checks(situation))


def _has_content(situation: Situation) -> bool:
    return sum([p for act, p in situation.heard.items() if act.slot]) > LIKELY
