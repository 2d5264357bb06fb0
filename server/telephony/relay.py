"""ConversationRelay as a state machine with no I/O: prompts become Turns, and Replies become speech."""

from typing import Any

from msgspec import Struct

from dialogue.reply import Reply
from language.utterance import MAX_TEXT
from ontology.acts import ActKind
from server.telephony.twiml import with_country

CHARACTERS_A_SECOND = 15  # of synthesised speech
LONGEST_GOODBYE_SECONDS = 8.0
AFTERTHOUGHT_SECONDS = 15.0  # for a caller who breaks into the goodbye
HEARD_ENOUGH = 2 / 3  # of a reply, for its closing question to count as asked

END = {"type": "end"}

_YES_OR_NO = (ActKind.EXPLICIT_CONFIRM, ActKind.CONFIRM_QUESTION)


class Message(Struct, rename="camel"):
    """The fields that are used, of any type of message. The caller's number is never read."""

    type: str
    call_sid: str = ""  # of `setup`
    custom_parameters: dict[str, Any] | None = None
    voice_prompt: str = ""  # of `prompt`
    last: bool = True
    utterance_until_interrupt: str = ""  # of `interrupt`


class Relay:
    """One call, from `reply`, which the TwiML has had spoken."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._question_unheard = False
        self.hang_up_after: float | None = None  # seconds of quiet, after which to send `END`

    def receive(self, message: Message) -> dict[str, Any] | None:
        """The Turn to take, if the message completes one."""
        if message.type == "interrupt":
            heard = len(message.utterance_until_interrupt)
            self._question_unheard = heard < HEARD_ENOUGH * len(self._reply["speech"])
            if self.hang_up_after:
                self.hang_up_after = AFTERTHOUGHT_SECONDS
        if message.type != "prompt" or not message.last:
            return None
        turn: dict[str, Any] = {"asr": [{"text": message.voice_prompt[:MAX_TEXT]}]}
        heard_acts = [act for act in self._reply["acts"] if act["act"] not in _YES_OR_NO]
        if self._question_unheard and heard_acts != self._reply["acts"]:
            turn["system_act"] = heard_acts  # a "yes" cannot confirm what the caller never heard
        return turn

    def send(self, reply: Reply) -> list[dict[str, Any]]:
        """The messages that speak a Reply."""
        messages: list[dict[str, Any]] = []
        if reply["language"] != self._reply["language"]:
            messages.append({"type": "language", "ttsLanguage": with_country(reply["language"])})
        messages.append({"type": "text", "token": reply["speech"], "last": True})
        self._reply, self._question_unheard = reply, False
        # Twilio does not promise to finish speaking before it obeys `END`.
        speaking = min(1 + len(reply["speech"]) / CHARACTERS_A_SECOND, LONGEST_GOODBYE_SECONDS)
        self.hang_up_after = speaking if reply["done"] else None
        return messages
