"""`/v1/ws`: the greeting, then one Reply or one error for each Turn, in order."""

import asyncio
from contextlib import suppress

from starlette.datastructures import QueryParams
from starlette.types import Receive, Scope, Send

from ontology.errors import NotFoundError
from server.access import BYTES_PER_REQUEST, Access, Caller, bearer_protocol
from server.calls import Calls
from server.wire import check_size, refusal

RESTARTING = 1012
REFUSED = 4000  # plus the HTTP status: 4404 says that the session is unknown or expired


async def converse(calls: Calls, access: Access, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["path"] != "/v1/ws":
        raise NotFoundError("there is no such websocket; connect to /v1/ws")
    caller: Caller = scope["caller"]
    session = QueryParams(scope["query_string"]).get("session") if scope["query_string"] else None
    if session is None:
        access.sessions.spend(caller.client)
    with access.socket(caller.client), suppress(OSError):  # uvicorn's word for a client that has gone
        await receive()
        await send({"type": "websocket.accept", "subprotocol": bearer_protocol(scope)})
        if session := await _open(calls, caller, session, send):
            await _answer_turns(calls, access, caller, session, receive, send)
            calls.forget(session)


async def _open(calls: Calls, caller: Caller, session: str | None, send: Send) -> str | None:
    """A browser cannot see why a handshake failed, so a session that cannot be had is told in a frame."""
    try:
        if session is None:
            session, first = await calls.begin(caller.anonymous)
        else:
            first = (await calls.last_turn(session)).reply.encode()
    except Exception as error:
        response = refusal(error)
        await _say(send, bytes(response.body))
        await send({"type": "websocket.close", "code": REFUSED + response.status_code})
        return None
    await _say(send, first)
    return session


async def _answer_turns(
    calls: Calls, access: Access, caller: Caller, session: str, receive: Receive, send: Send
) -> None:
    while (message := await receive())["type"] == "websocket.receive":
        body = message["bytes"]  # text frames too: see `protocols.WebSocket`
        try:
            access.requests.spend(caller.client, 1 + len(body) // BYTES_PER_REQUEST)
            check_size(len(body))
            reply = await calls.answer(session, body)
        except Exception as error:
            reply = bytes(refusal(error).body)
        await _say(send, reply)
        if not reply.startswith(b'{"session"'):
            await asyncio.sleep(0)  # nothing waited for a commit, and a flood must not keep the loop
        del message, body, reply  # an idle socket should not hold on to a megabyte
    if message.get("code") == RESTARTING:
        await send({"type": "websocket.close", "code": RESTARTING})


async def _say(send: Send, frame: bytes) -> None:
    await send({"type": "websocket.send", "text": frame.decode()})
