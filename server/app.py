"""One worker's application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp

from dialogue.validation import invalid
from ontology.errors import BudsError, InvalidInputError
from server.access import Access
from server.calls import Calls
from server.gate import Gate
from server.policies import Policies
from server.routes import noise, operator, policies, probes, sessions, summary, talk, town
from server.routes.pages import Pages
from server.schemas import errors
from server.wire import error_response, refusal
from server.worker import Worker

# The gate guards whatever is under /v1, and asks for the admin token under /v1/admin.
ROUTERS = (
    talk.router,
    sessions.router,
    town.router,
    summary.router,
    noise.router,
    operator.router,
    policies.router,
)

_BEARER = HTTPBearer(auto_error=False, description="The API key, if one is set, or the admin token.")


def create_app(worker: Worker) -> ASGIApp:
    access, calls = Access(worker.settings), Calls(worker)
    api = FastAPIOffline(
        title="buds",
        summary="A spoken-dialogue server for tourist information.",
        version=version("buds-server"),
        redoc_url=None,
        static_url="/docs/files",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys([BudsError, HTTPException, RequestValidationError], _on_error),
        lifespan=_lifespan,
    )
    api.state.worker, api.state.calls, api.state.policies = worker, calls, Policies(worker)
    for router in ROUTERS:
        api.include_router(
            router, dependencies=[Depends(_BEARER)], responses=errors(401, 403, 413, 422, 429, 503)
        )
    api.include_router(probes.router)
    api.router.default = Pages()
    return Gate(api, access, calls)


@asynccontextmanager
async def _lifespan(api: FastAPI) -> AsyncIterator[None]:
    api.state.worker.start()
    api.state.policies.start()
    yield
    await api.state.policies.stop()
    await api.state.worker.stop()


async def _on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(invalid([{**fault, "loc": fault["loc"][1:]} for fault in error.errors()[:3]]))
    if not isinstance(error, HTTPException):
        return refusal(error)
    if error.status_code == 400:
        return refusal(InvalidInputError(f"body: {error.detail}"))
    if error.status_code != 405:
        return error_response("not_found", "there is no such endpoint; /docs lists them")
    response = error_response(
        "method_not_allowed", f"this endpoint does not take {request.method}; see /docs"
    )
    response.headers.update(error.headers or {})
    return response
