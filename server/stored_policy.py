"""Reading a stored policy, as both a worker and the learner do."""

import logging

from db.policies import PolicyStore
from ontology.errors import BadFileError
from ontology.schema import Ontology
from policy.systems import AnyModel, decode_policy, load_system
from server.logs import log


def stored_policy(
    store: PolicyStore, number: int, origin: str | AnyModel, ontology: Ontology
) -> str | AnyModel:
    """The origin stands in for a policy that was made before the town was given other slots."""
    if not number:
        return origin
    stored = store.read(number)
    try:
        policy = stored if isinstance(stored, str) else decode_policy(stored)
        load_system(policy, ontology)
    except BadFileError as error:
        log(logging.WARNING, "stored policy passed over", policy=number, cause=str(error))
        return origin
    return policy
