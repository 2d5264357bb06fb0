"""Whatever a visitor says, in whatever order, the reply is true of the rows and can be stored."""

from datetime import datetime, timedelta
from random import Random

import pytest
from msgspec.structs import replace

from bench.workloads import dialogues
from db.query import Query
from db.town import Town
from dialogue.guide import Guide
from dialogue.state import State
from dialogue.turn import MAX_TURNS, Turn
from language.generation import LANGUAGES
from language.utterance import Utterance
from ontology.acts import BARE, DSTC_SYSTEM_ACTS, DSTC_USER_ACTS, ActKind
from ontology.arguments import DAYS, PARTS_OF_DAY, Comparison, Position
from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user, to_notation
from ontology.schema import Ontology, Slot
from server.calls import MAX_SESSION_BYTES


def random_act(rng, ontology):
    slot = ontology.by_name[rng.choice([*ontology.informable, *[ontology.kind or "name"] * 4])]
    pair = f'{slot.name}="{rng.choice([*slot.values * 9, "unheard of"])}"'
    position = f"position={rng.choice([*Position, 1, 2, 5])}"
    choices = [
        *[f"inform({pair})"] * 8,
        *[f"{kind}({pair})" for kind in ("deny", "confirm", "refer", "near", "also")],
        *[f"{kind}()" for kind in rng.sample(sorted(BARE), 4)],
        *[
            f"{kind}({rng.choice([*ontology.by_name, 'hours', 'area'])})"
            for kind in ("request", "request", "same", "browse")
        ],
        *[f"{kind}(text=a sauna)" for kind in ("wish", "ask", "out_of_scope")],
        f'either({pair}, {slot.name}="{rng.choice(slot.values)}")',
        f"refer({position})",
        f"near({position})",
        f"compare(by={rng.choice(list(Comparison))})",
        f"when(day={rng.choice(DAYS)})",
        f"when(time={rng.choice([*PARTS_OF_DAY, 'now', '9:30'])})",
        *[
            "when(edge=closing)",
            "inform(near=here)",
            "reqalts()",
            "reqalts()",
            "list()",
            "reqalts()|same(question)",
            "recommend(for=children)",
        ],
    ]
    return rng.choice(choices)


def patchy(town, rng):
    """With half of all fields and positions missing."""
    venues = [replace(v, fields={s: x for s, x in v.fields.items() if rng.random() < 0.5}) for v in town.rows]
    return Town(town.ontology, [v if rng.random() < 0.5 else replace(v, lat=None, lon=None) for v in venues])


def bare(town, _):
    """With no slot but the name and the food."""
    slots = (replace(town.ontology.by_name["food"], types=()), town.ontology.by_name["name"], Slot("phone"))
    kept = [
        replace(v, fields={s: v.fields[s] for s in ("food", "phone") if s in v.fields}) for v in town.rows
    ]
    return Town(Ontology(slots), kept)


def check_truth(town, reply, has_two_parts):
    acts, venues = read_system(reply["acts"]), iter(reply["venues"])
    venue = None
    for kind, slot, value in acts:
        if kind == ActKind.OFFER:
            venue = town.venues[next(venues)["id"]]
            assert venue.name == value
        elif kind == ActKind.INFORM and slot != "count":
            assert venue.has(slot, value)
        elif kind == ActKind.MISSING_VALUE:
            assert not venue.values(slot)
    assert next(venues, None) is None
    assert len(reply["venues"]) <= 3 + has_two_parts
    kinds = [act.kind for act in acts]
    wanted = tuple((slot, value) for kind, slot, value in acts if kind == ActKind.CANTHELP and slot)
    is_plain = reply["skill"] in ("search", "details") and {ActKind.WHEN, ActKind.COMPARE}.isdisjoint(kinds)
    if wanted and is_plain:
        excluded = tuple((slot, value) for kind, slot, value in acts if kind == ActKind.CANTHELP_EXCLUDING)
        spent = {value for kind, _, value in acts if kind == ActKind.EXCEPTION}
        assert {venue.name for venue in town.find(Query(wanted, excluded))} <= spent


@pytest.mark.parametrize("change", [lambda town, _: town, patchy, bare], ids=["whole", "patchy", "bare"])
def test_random_visits_are_told_only_what_is_stored(town, change):
    rng = Random(5)
    town = change(town, rng)
    guide = Guide.load(town, decoder="grammar")
    for _ in range(30):
        state, _ = guide.greet(location=rng.choice([None, (52.3, -1.1)]), language=rng.choice(LANGUAGES))
        only_dstc = True
        for _ in range(15):
            scores = rng.choice([[1.0], [1.0], [0.7, 0.2], [0.4, 0.4]])
            written = [
                "|".join(random_act(rng, town.ontology) for _ in range(rng.randint(1, 3))) for _ in scores
            ]
            heard = [Hypothesis(read_user(acts), score) for acts, score in zip(written, scores, strict=True)]
            now = datetime(2027, 1, 1) + timedelta(hours=rng.randrange(9000))
            state, reply = guide.answer(state, Utterance(heard), now=now, explain=True)
            assert State.decode(state.encode()) == state
            assert to_notation(read_system(reply["act"])) == reply["act"]
            assert all(sum(goal.values()) <= 1 for goal in reply["belief"]["goals"].values())
            check_truth(town, reply, bool(state.said.first))
            only_dstc &= all(act.kind in DSTC_USER_ACTS for acts, _ in heard for act in acts)
            assert not only_dstc or all(act["act"] in DSTC_SYSTEM_ACTS for act in reply["acts"])


def test_a_long_and_noisy_visit_stays_well_within_a_sessions_size(town):
    guide = Guide.load(town, decoder="grammar")
    state, stored = guide.greet()[0], 0
    for turn in (turn for dialogue in dialogues(town, 60) for turn in dialogue):
        state, _ = guide.answer(state, Turn.model_validate_json(turn).utterance())
        stored += len(state.encode())
    assert stored / state.turn < MAX_SESSION_BYTES / MAX_TURNS
