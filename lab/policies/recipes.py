"""How each learned system is trained. A new learner needs one entry in `RECIPES`."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple, get_args

from lab.policies.nac import NaturalActorCritic
from lab.policies.sarsa import Sarsa
from lab.policies.workers import World
from ontology.errors import InvalidInputError
from ontology.schema import Ontology
from policy.choosers.gp.model import GpModel
from policy.choosers.gp.sarsa import GpSarsa
from policy.choosers.learning import Learner
from policy.choosers.linear import LinearModel
from simulation.calls import Conditions
from simulation.channel import Confidence
from simulation.user import MIXED

PEERS = 4


class Recipe(NamedTuple):
    learner: Callable[[Ontology], Learner]
    dialogues: int
    chunk: int = 250  # dialogues to a task
    general: bool = False  # every task has a new town, channel and kind of user
    peers: int = 1  # consecutive dialogues with the same caller


def _slots(ontology: Ontology) -> tuple[str, ...]:
    """Those that a town must have for the policy to suit it. Flags come and go, so they are left out."""
    return tuple(name for name, slot in ontology.informable.items() if not slot.is_flag)


RECIPES = {
    "mdp": Recipe(lambda ontology: Sarsa(LinearModel("table", _slots(ontology), {})), 100_000, 125),
    "buds-nac": Recipe(
        lambda ontology: NaturalActorCritic(LinearModel("grid", _slots(ontology), {})), 40_000
    ),
    "buds-gp": Recipe(lambda ontology: GpSarsa(GpModel("belief", _slots(ontology))), 3000),
    "buds-gp-epsilon": Recipe(lambda ontology: GpSarsa(GpModel("belief", _slots(ontology)), "epsilon"), 3000),
    "buds-gp-summary": Recipe(lambda ontology: GpSarsa(GpModel("summary", _slots(ontology))), 3000),
    "default": Recipe(
        lambda _: NaturalActorCritic(
            LinearModel("general", (), {}), batch=4000, step=0.5, ridge=20, peers=PEERS, decay=0.05
        ),
        dialogues=160_000,
        chunk=100,
        general=True,
        peers=PEERS,
    ),
}


def find_recipe(system: str) -> Recipe:
    if system not in RECIPES:
        raise InvalidInputError(f"--system: {system!r} is not learned; choose one of {', '.join(RECIPES)}")
    return RECIPES[system]


def varied(world: World, seed: str) -> World:
    """A generated town, with one kind of user and one channel. Half of the channels' scores are useless."""
    rng = Random(seed)
    confidence: Confidence = rng.choice((*get_args(Confidence), "uninformative", "uninformative"))
    error = rng.choice((0.0, 0.1, 0.2, 0.3, 0.4, 0.5))
    size, user = rng.choice((1, 2, 3, 3, 5)), rng.choice(MIXED)
    conditions = Conditions(error, confidence, size, (user,))
    return World(f"town {seed}", conditions, world.tracker)
