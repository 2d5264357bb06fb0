"""The named systems, and policy files. A system is a policy and the kind of tracker that it was made for."""

from pathlib import Path
from typing import NamedTuple

from ontology.errors import BadFileError
from ontology.model_files import load_model, save_model
from ontology.schema import Ontology
from policy.actions import Policy
from policy.handcrafted import HandCrafted
from policy.learning import Model, Tracking
from policy.linear import LinearModel
from tracker.belief import Tracker
from tracker.network import BudsTracker
from tracker.parameters import load_parameters
from tracker.top_hypothesis import MostLikelyAct, SlotTracker

FORMAT = 1
TRAINED = Path(__file__).with_name("trained")

AnyModel = LinearModel  # a union of every kind of policy file

HAND_CRAFTED: dict[str, tuple[Tracking, Policy]] = {
    "hdc": (
        "slots",
        HandCrafted(accept=0.7),
    ),  # it does better when it trusts a known slot than when it confirms
    "buds-hdc-mlua": ("most likely act", HandCrafted()),
    "buds-hdc": ("buds", HandCrafted()),
}
NAMES = ("hdc", "mdp", "buds-hdc-mlua", "buds-hdc", "buds-nac", "default")  # the rest are files in `TRAINED`
DEFAULT = "buds-hdc"


class System(NamedTuple):
    tracker: Tracker
    policy: Policy


def load_system(policy: str, ontology: Ontology, tracker: Path | None = None) -> System:
    """`policy` is one of `NAMES`, or the path of a policy file."""
    if policy in HAND_CRAFTED:
        tracking, rules = HAND_CRAFTED[policy]
        return System(make_tracker(tracking, ontology, tracker), rules)
    model = load_policy(policy)
    if not suits(model, ontology):
        raise BadFileError(
            f"the policy {policy} was made for another ontology: its slots are {', '.join(model.slots)}, and "
            f"this town's are {', '.join(ontology.informable)}; use the policy {DEFAULT}, or train one for "
            "this town with `buds train policy`"
        )
    return System(make_tracker(model.tracking, ontology, tracker), model.policy())


def make_tracker(tracking: Tracking, ontology: Ontology, parameters: Path | None = None) -> Tracker:
    if tracking == "slots":
        return SlotTracker(ontology)
    tracker = BudsTracker(ontology, load_parameters(parameters))
    return tracker if tracking == "buds" else MostLikelyAct(tracker)


def suits(model: Model, ontology: Ontology) -> bool:
    """Values may differ, so a policy outlives edits to its town."""
    return not model.slots or set(model.slots) == ontology.informable.keys()


def load_policy(policy: str) -> AnyModel:
    path = TRAINED / f"{policy}.json" if policy in NAMES else Path(policy)
    if not path.exists():
        raise BadFileError(f"there is no policy {policy!r}; give a policy file, or one of {', '.join(NAMES)}")
    return load_model(path, "policy", FORMAT, AnyModel)


def save_policy(path: Path, model: Model) -> None:
    save_model(path, "policy", FORMAT, model)
