"""JSON in and errors out, the same on both transports."""

import logging
import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.responses import Response

from ontology.errors import BudsError, InvalidInputError, RateLimitedError, TooLargeError
from server.logs import log
from server.metrics import ERRORS

Model = TypeVar("Model", bound=BaseModel)

MAX_MESSAGE = 2**20
STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "too_large": 413,
    "invalid_input": 422,
    "bad_file": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_MOST_FAULTS = 5000

encode = msgspec.json.Encoder().encode


class TooOftenError(RateLimitedError):
    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message)
        self.wait = wait


class Json(Response):
    """Takes JSON that is already encoded, or a value to encode."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return content if isinstance(content, bytes) else encode(content)


def check_size(size: int) -> None:
    if size > MAX_MESSAGE:
        raise TooLargeError("the message is over the limit of 1 MiB; send fewer or shorter items")


def read_json(data: bytes) -> Any:
    """Stricter than the standard library: no NaN, lone surrogate, endless number or deep nesting."""
    try:
        return from_json(data, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise InvalidInputError(f"body: not valid JSON ({error}); send one JSON object in UTF-8") from None


def read(model: type[Model], data: bytes) -> Model:
    try:
        return model.model_validate(read_json(data))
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


def refusal(error: Exception) -> Json:
    """The answer to a request or frame that failed."""
    if isinstance(error, BudsError):
        response = error_response(error.code, str(error))
        if isinstance(error, TooOftenError):
            response.headers["Retry-After"] = str(math.ceil(error.wait))
        return response
    log(logging.ERROR, "internal error", error=error)
    return error_response("internal_error", "a fault in the server; its log says where")


def error_response(code: str, message: str) -> Json:
    ERRORS.labels(code).inc()
    log(logging.DEBUG, "refused", code=code)
    status = STATUSES.get(code, 500)
    return Json({"error": {"code": code, "message": message}}, status, _HEADERS.get(status))
