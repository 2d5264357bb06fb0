"""What the recogniser makes of an utterance."""

from typing import Any, NamedTuple

from language.utterance import Scored


class Recognition(NamedTuple):
    transcripts: list[Scored]  # best first; empty if there were no words
    language: str  # any that Whisper knows

    @property
    def text(self) -> str:
        return self.transcripts[0].text if self.transcripts else ""

    def as_turn(self) -> dict[str, Any]:
        """With no `language`, which would fix the call's for good. The guide follows the words."""
        return {"asr": [{"text": text, "score": score} for text, score in self.transcripts]}
