"""Input checked against a model, with errors that name the field and the cure."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from ontology.errors import InvalidInputError

Model = TypeVar("Model", bound=BaseModel)

_MOST_FAULTS = 5000


def read_json(data: bytes) -> Any:
    """Stricter than the standard library: no NaN, lone surrogate, endless number or deep nesting."""
    try:
        return from_json(data, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise InvalidInputError(f"body: not valid JSON ({error}); send one JSON object in UTF-8") from None


def read(model: type[Model], data: bytes) -> Model:
    return validated(model, read_json(data))


def validated(model: type[Model], value: object) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        if error.error_count() > _MOST_FAULTS:  # merely listing them would hold up other callers
            raise InvalidInputError(f"body: has {error.error_count()} faults; see /docs") from None
        raise invalid(error.errors(include_url=False, include_context=False, include_input=False)) from None


def invalid(faults: Sequence[Mapping[str, Any]]) -> InvalidInputError:
    return InvalidInputError("; ".join([_describe(fault) for fault in faults[:3]]))


def _describe(fault: Mapping[str, Any]) -> str:
    # Pydantic names the branches of a union among the fields.
    steps = [str(step)[:60] for step in fault["loc"] if "[" not in str(step) and step != "constrained-str"]
    field = ".".join(steps) or "body"
    if fault["type"] == "extra_forbidden":
        return f"{field}: there is no such field; remove it, or see /docs for its spelling"
    return f"{field}: {'send a JSON object' if fault['type'] == 'model_type' else fault['msg']}"
