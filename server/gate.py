"""What every request passes through first: origin, key, rate and size. All errors leave through here."""

from contextlib import suppress

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dialogue.validation import read_json
from ontology.errors import ForbiddenError
from server.access import BYTES_PER_REQUEST, Access
from server.calls import Calls
from server.routes.talk import shortcut
from server.routes.websocket import converse
from server.wire import check_size, refusal


class Gate:
    """Leaves the `Caller` in `scope["caller"]`. Endpoints get only bodies that are whole, small and JSON."""

    def __init__(self, api: FastAPI, access: Access, calls: Calls) -> None:
        self._api = api
        self._access = access
        self._calls = calls
        self._from_allowed_site: ASGIApp = CORSMiddleware(
            self._answer, ["*"], ["*"], ["*"], expose_headers=["Retry-After", "Location"]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._api(scope, receive, send)
        elif self._access.origins and self._access.allows_origin(dict(scope["headers"])):
            await self._from_allowed_site(scope, receive, send)
        else:
            await self._answer(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._route(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:
            with suppress(OSError, RuntimeError):  # the client has gone, or an answer is half sent
                await refusal(error)(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if not self._access.allows_origin(headers):
            raise ForbiddenError("Origin: is another site; the operator may list it in BUDS_ALLOWED_ORIGINS")
        if scope["type"] == "http" and not scope["path"].startswith("/v1/"):
            return await self._api(scope, receive, send)
        scope["caller"] = self._access.admit(scope, headers)
        if scope["type"] == "websocket":
            return await converse(self._calls, self._access, scope, receive, send)
        check_size(int(headers.get(b"content-length", 0)))
        body = await _read_body(receive)
        self._access.requests.spend(scope["caller"].client, len(body) // BYTES_PER_REQUEST)
        if response := await shortcut(self._calls, self._access, scope, body):
            return await response(scope, receive, send)
        if body:
            await self._calls.worker.compute(len(body), read_json, body)
            # `curl -d` calls it a form. The origin check is what stops other sites' forms.
            scope["headers"] = list((headers | {b"content-type": b"application/json"}).items())
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._api(scope, receive_again, send)


async def _read_body(receive: Receive) -> bytes:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message["body"]
        check_size(len(body))
        if not message.get("more_body"):
            return bytes(body)
