"""Does learning without labels recover the truth? These callers follow a network with known numbers."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import asdict, replace

from lab.tracking.calls import Exchange, Exchanges
from ontology.acts import DONTCARE, Act, Acts
from ontology.hypotheses import understand
from ontology.schema import Ontology, Slot
from simulation.channel import Channel
from tracker.hand_set import HAND_SET
from tracker.parameters import Context, Habits, Moves, Parameters
from tracker.priors import Prior

TOWN = Ontology(
    (
        Slot("pricerange", True, ("cheap", "moderate", "expensive")),
        Slot("area", True, ("centre", "north", "south", "east", "west")),
        Slot(
            "food",
            True,
            ("pizza", "burger", "kebab", "thai", "greek", "indian", "french", "seafood", "fusion"),
        ),
        Slot("name", True),
        Slot("phone"),
    )
)
TURNS = 8

TRUE_HABITS: dict[Context, Habits] = {
    "opening": Habits(Moves(0.7, 0.3), HAND_SET.habits["opening"].held, HAND_SET.habits["opening"].held),
    "asked": Habits(Moves(0.3, 0.7), Moves(0.35, 0.1, 0.55), HAND_SET.habits["asked"].held),
    "offered": Habits(Moves(0.75, 0.25), Moves(0.75, 0.05, 0.2), Moves(0.2, 0.05, 0.75)),
    "failed": Habits(Moves(0.5, 0.5), Moves(0.25, 0.65, 0.1), Moves(0.4, 0.1, 0.5)),
}
TRUE_PRIORS = {"area": {DONTCARE: 0.1, "centre": 0.5, "north": 0.2, "south": 0.1, "east": 0.05, "west": 0.05}}
TRUTH = replace(HAND_SET, habits=HAND_SET.habits | TRUE_HABITS, priors=TRUE_PRIORS)
# The rows that these calls exercise.
ROWS: tuple[tuple[Context, str], ...] = (
    *(("opening", "unstated"), ("asked", "unstated"), ("asked", "held")),
    *(("offered", "held"), ("offered", "contradicted"), ("failed", "held"), ("failed", "contradicted")),
)


def wrongly_set(start: Parameters = HAND_SET) -> Parameters:
    """Callers who are thought to repeat themselves, and hardly ever to name anything new."""

    def wrong(moves: Moves) -> Moves:
        weights = {name: p and 1.0 for name, p in asdict(moves).items()} | {"new": 0.02}
        return Moves(**{name: p / sum(weights.values()) for name, p in weights.items()})

    return replace(
        start, habits={c: Habits(*map(wrong, asdict(h).values())) for c, h in start.habits.items()}
    )


def chances(parameters: Parameters) -> list[float]:
    rows = [getattr(parameters.habits[context], standing) for context, standing in ROWS]
    return [p for moves in rows for p in (moves.quiet, moves.new, moves.repeat) if p]


def draw_calls(count: int, dependent: bool, channel: Channel, seed: int = 0) -> list[Exchanges]:
    """With `dependent`, each price range makes three of the foods six times as likely."""
    rng = Random(seed)
    return [list(_call(dependent, channel, rng)) for _ in range(count)]


def _call(dependent: bool, channel: Channel, rng: Random) -> Iterator[Exchange]:
    goals: dict[str, str] = {}
    heard: dict[str, str] = {}
    system: Acts = (Act("welcomemsg"),)
    contexts: dict[str, Context] = dict.fromkeys(TOWN.constraints, "opening")
    for _ in range(TURNS):
        said = []
        for slot in TOWN.constraints:
            voiced = [act.value for act in system if act.slot == slot and act.value]
            moves = _moves(goals.get(slot), voiced, contexts[slot])
            move = rng.choices(("quiet", "new", "repeat"), (moves.quiet, moves.new, moves.repeat))[0]
            if move == "new":
                goals[slot] = _new_value(slot, goals, dependent, rng)
            if move != "quiet":
                said.append(Act("inform", slot, goals[slot]))
        hypotheses = understand(channel.transmit(tuple(said) or (Act("ack"),), rng), system, TOWN).hypotheses
        heard |= {
            act.slot: act.value
            for act in hypotheses[0].acts
            if act.kind == "inform" and act.value != DONTCARE
        }
        yield Exchange(system, hypotheses)
        system, contexts = _prompt(heard, rng)


def _prompt(heard: dict[str, str], rng: Random) -> tuple[Acts, dict[str, Context]]:
    """A system that asks, offers and fails at random, and now and then voices a wrong value."""
    slot, roll = rng.choice(TOWN.constraints), rng.random()
    value = heard[slot] if slot in heard and rng.random() < 0.7 else rng.choice(TOWN.by_name[slot].values)
    options: list[tuple[Acts, Context, Context]] = [
        ((Act("request", slot),), "asked", "other question"),
        ((Act("offer", "name", "any"), Act("inform", slot, value)), "offered", "other offer"),
        ((Act("canthelp", slot, value),), "failed", "other failure"),
    ]
    system, here, elsewhere = options[int(roll * 3) if slot in heard else 0]
    return system, dict.fromkeys(TOWN.constraints, elsewhere) | {slot: here}


def _moves(goal: str | None, voiced: list[str], context: Context) -> Moves:
    habits = TRUTH.habits[context]
    if goal is None:
        return habits.unstated
    content = not voiced or goal in voiced or (goal, context) == (DONTCARE, "offered")
    return habits.held if content else habits.contradicted


def _new_value(slot: str, goals: dict[str, str], dependent: bool, rng: Random) -> str:
    prior, values = Prior(TOWN.by_name[slot], TRUE_PRIORS.get(slot)), TOWN.by_name[slot].values
    weights = {value: prior[value] for value in (DONTCARE, *values) if value != goals.get(slot)}
    if dependent and slot == "food" and goals.get("pricerange", DONTCARE) != DONTCARE:
        first = 3 * TOWN.by_name["pricerange"].values.index(goals["pricerange"])
        weights = {
            value: p * (6 if value in values[first : first + 3] else 1) for value, p in weights.items()
        }
    return rng.choices(list(weights), list(weights.values()))[0]
