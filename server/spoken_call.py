"""A session's spoken turns. Sound goes no further than this: what is stored is the list of transcripts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from dialogue.reply import Reply
from dialogue.state import State
from dialogue.turn import Turn
from language.utterance import Utterance
from ontology.errors import ForbiddenError
from server.access import Caller
from server.calls import Calls
from server.wire import encode
from speech.audio import Samples
from speech.recognition import Recognition

if TYPE_CHECKING:
    from speech.voice import Voice


def voice_of(calls: Calls) -> "Voice":
    if calls.worker.voice is None:
        raise ForbiddenError("this server neither listens nor speaks; start it with --voice")
    return calls.worker.voice


def charge_for_sound(caller: Caller, samples: int) -> None:
    """At a byte for each sample, a second counts as one request, however it is framed or compressed."""
    caller.spend_bytes(samples)


class SpokenCall:
    def __init__(self, calls: Calls, caller: Caller, session: str) -> None:
        self.voice = voice_of(calls)
        self._calls, self._caller, self._session = calls, caller, session

    async def recognise(self, utterance: Samples) -> Recognition:
        last, guide = await self._calls.last_turn(self._session), self._calls.worker.guide
        goals = guide.belief(State.decode(last.state))["goals"]
        with self._caller.access.utterances.holding(self._caller.client):
            return await self.voice.recognise(utterance, guide.town, decode_reply(last.reply), goals)

    async def prepare(self, heard: Recognition) -> None:
        """Has the first sentence of the likely reply made. A turn is pure, so trying one changes nothing."""
        last, worker = await self._calls.last_turn(self._session), self._calls.worker
        state, utterance = State.decode(last.state), Utterance(transcripts=heard.transcripts)
        now = Turn(**heard.as_turn()).time()
        _, reply = await worker.compute_in_thread(0, worker.guide.answer, state, utterance, None, now)
        self.voice.prepare(reply)

    async def take_turn(
        self, heard: Recognition, fields: Mapping[str, object], extra: Mapping[str, object] | None = None
    ) -> bytes:
        """The Reply as JSON. `fields` are added to the Turn, and `extra` to the Reply."""
        turn = heard.as_turn()
        shown = {"heard": turn["asr"], "heard_language": heard.language, **(extra or {})}
        reply = await self._calls.answer(self._caller, self._session, encode({**turn, **fields}), extra=shown)
        assert reply, "only a vendor's result can be partial"
        return reply


def decode_reply(stored: str | bytes) -> Reply:
    reply: Reply = msgspec.json.decode(stored)
    return reply
