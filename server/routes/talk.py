"""The endpoints that a call waits on.

FastAPI's routing and dependencies cost more than the turn itself, so the gate reaches them by `shortcut`.
The declarations at the foot of this file give them their place in the OpenAPI document.
"""

from typing import Annotated

from fastapi import APIRouter, Body
from starlette.types import Scope

from dialogue.guide import Guide
from dialogue.reply import Reply, written
from dialogue.turn import Turn, Words
from dialogue.validation import read
from server.access import Access, Caller
from server.calls import PARTIAL, Calls
from server.schemas import Decoded, Opening, Partial, errors, examples
from server.wire import Json, encode

router = APIRouter(tags=["calls"])


async def shortcut(calls: Calls, access: Access, scope: Scope, body: bytes) -> Json | None:
    """The response, or None for a request that is not for one of these endpoints."""
    match scope["method"], scope["path"].split("/")[2:]:
        case "POST", ["sessions", session, "turns"]:
            return Json(await calls.answer(session, body))
        case "POST", ["sessions"]:
            return await _begin(calls, access, scope["caller"], body)
        case "POST", ["decode"]:
            return Json(await calls.worker.compute(len(body), _decode, calls.worker.guide, body))
    return None


async def _begin(calls: Calls, access: Access, caller: Caller, body: bytes) -> Json:
    place = None
    if body.strip() not in (b"", b"null"):
        place = (await calls.worker.compute(len(body), read, Opening, body)).location
    access.sessions.spend(caller.client)
    session, greeting = await calls.begin(caller.anonymous, (place.lat, place.lon) if place else None)
    return Json(greeting, 201, {"Location": f"/v1/sessions/{session}"})


def _decode(guide: Guide, body: bytes) -> bytes:
    words = read(Words, body)
    if (utterance := words.utterance()) is None:
        return PARTIAL
    said = words.system_acts() or ()
    hypotheses = guide.decoder.decode(utterance, said) if utterance.has_words else utterance.hypotheses
    return encode({"hypotheses": written(sorted(hypotheses or [], key=lambda reading: -reading.score))})


_OPENINGS = examples(anywhere={}, located={"location": {"lat": 52.3, "lon": -1.1}})
_WORDS = examples(
    text={"text": "a cheap thai restaurant"},
    asr={"asr": [{"text": "a cheap bar", "score": 0.6}, {"text": "a sheep bar", "score": 0.2}]},
    confusion_network={
        "confusion_network": [[{"word": "north", "score": 0.7}, {"word": "south", "score": 0.3}]],
        "system_act": "request(area)",
    },
)
_TURNS = examples(
    hypotheses={
        "turn": 1,
        "explain": True,
        "hypotheses": [
            {"act": "inform(type=bar, food=french)", "score": 0.6},
            {"act": "inform(type=restaurant, food=french)", "score": 0.3},
        ],
    }
)


@router.post("/v1/sessions", status_code=201, response_model=Reply)
def begin_session(opening: Annotated[Opening | None, Body(openapi_examples=_OPENINGS)] = None) -> None:
    """Start a call. The reply is the greeting, and names the session."""


@router.post("/v1/sessions/{session}/turns", response_model=Reply | Partial, responses=errors(404, 409))
def take_turn(session: str, turn: Annotated[Turn, Body(openapi_examples=_TURNS | _WORDS)]) -> None:
    """Answer one turn of the caller's. The websocket at `/v1/ws` takes and gives the same messages."""


@router.post("/v1/decode", response_model=Decoded | Partial)
def decode(words: Annotated[Words, Body(openapi_examples=_WORDS)]) -> None:
    """Read words as dialogue acts, best first, with no session."""
