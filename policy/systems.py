"""The named systems. A system is a policy and the kind of tracker that it was made for."""

from pathlib import Path
from typing import NamedTuple

from ontology.errors import BadFileError
from ontology.schema import Ontology
from policy.actions import Policy
from policy.handcrafted import HandCrafted
from tracker.belief import Tracker
from tracker.network import BudsTracker
from tracker.parameters import load_parameters

DEFAULT = "buds-hdc"


class System(NamedTuple):
    tracker: Tracker
    policy: Policy


def load_system(policy: str, ontology: Ontology, tracker: Path | None = None) -> System:
    if policy != "buds-hdc":
        raise BadFileError(f"there is no policy {policy!r}; choose buds-hdc")
    return System(BudsTracker(ontology, load_parameters(tracker)), HandCrafted())
