"""Where an utterance starts and ends. Time is counted in samples, so sound may arrive at any pace."""

import re
from collections import deque
from enum import Enum, auto

import numpy as np

from speech.audio import MAX_SECONDS, RATE, Samples
from speech.hints import words_of
from speech.locales import LOCALES, words_in
from speech.recognition import Recognition

FRAME = 512  # samples
FRAME_SECONDS = FRAME / RATE
P_SPEECH_STARTS = 0.5
P_SPEECH_CONTINUES = 0.35
_P_SURELY_SILENT = 0.05
_DOUBT_FRAMES = 2  # that the detector may need to be sure of a soft start
ONSET_FRAMES = 5  # of speech in a row; a click or a knock is shorter
LEAD_IN = 0.4  # seconds kept from before the onset, as the detector is late for soft sounds

HESITATION_SECONDS = 1.0  # more that a pause may last when the sentence sounds unfinished
CLOSING_PAUSE_SHARE = 0.6  # of the usual pause; enough when the last words plainly close the turn
_P_UNFINISHED = 0.2
_GAP_FRAMES = 3  # of silence, after which recognition starts

# In any language, since that of a few words is not detected.
_COURTESY = "|".join(re.escape(phrase) for own in LOCALES.values() for phrase in own.courtesies)
_FAREWELL = "|".join(re.escape(phrase) for own in LOCALES.values() for phrase in own.farewells)
_CLOSES_TURN = re.compile(rf"(\w ({_COURTESY})|\b({_FAREWELL}))$")
_BARE_ANSWER = 2  # words; Whisper often leaves so few without a full stop


class Boundary(Enum):
    STARTED = auto()
    PAUSED = auto()
    RESUMED = auto()
    TOO_LONG = auto()  # the utterance is dropped, up to its next pause


class Endpointer:
    """Gathers frames into an utterance. Its owner decides which pause is the end, and then calls `reset`."""

    def __init__(self) -> None:
        self._recent: deque[Samples] = deque(maxlen=round(LEAD_IN / FRAME_SECONDS) + ONSET_FRAMES)
        self._utterance: list[Samples] = []
        self._speech_frames = 0  # in a row
        self._silent_frames = 0
        self._may_be_speech = False
        self._overlong = False

    @property
    def in_utterance(self) -> bool:
        return bool(self._utterance)

    @property
    def utterance(self) -> Samples:
        return np.concatenate(self._utterance)

    def has_paused_for(self, seconds: float) -> bool:
        """To the nearest frame, and a little longer if the last frame may be the start of a word."""
        return self._silent_frames >= round(seconds / FRAME_SECONDS) + _DOUBT_FRAMES * self._may_be_speech

    def push(self, frame: Samples, p_speech: float) -> Boundary | None:
        self._recent.append(frame)
        was_paused = self._silent_frames >= _GAP_FRAMES
        is_speech = p_speech >= (P_SPEECH_STARTS if self._silent_frames else P_SPEECH_CONTINUES)
        self._speech_frames = self._speech_frames + 1 if is_speech else 0
        self._silent_frames = 0 if is_speech else self._silent_frames + 1
        self._may_be_speech = p_speech >= _P_SURELY_SILENT

        if self._overlong:
            self._overlong = not self.has_paused_for(HESITATION_SECONDS)
            return None
        if not self._utterance:
            if self._speech_frames < ONSET_FRAMES:
                return None
            self._utterance = list(self._recent)
            return Boundary.STARTED
        self._utterance.append(frame)
        if is_speech and len(self._utterance) * FRAME_SECONDS > MAX_SECONDS + LEAD_IN:
            self.reset()
            self._overlong = True
            return Boundary.TOO_LONG
        if is_speech and was_paused:
            return Boundary.RESUMED
        return Boundary.PAUSED if self._silent_frames == _GAP_FRAMES else None

    def reset(self) -> None:
        self._utterance = []
        self._speech_frames = 0


def pause_after(heard: Recognition, usual: float) -> float:
    """The seconds of silence that end the utterance. Whisper rounds sentences off, so a doubt is enough."""
    p_unfinished = sum(p for text, p in heard.transcripts if not sounds_finished(text, heard.language))
    if p_unfinished > _P_UNFINISHED * sum(p for _, p in heard.transcripts):
        return usual + HESITATION_SECONDS
    return usual * CLOSING_PAUSE_SHARE if _CLOSES_TURN.search(" ".join(words_of(heard.text))) else usual


def sounds_finished(transcript: str, language: str) -> bool:
    """Whether Whisper closed the sentence, on a word that can end one."""
    text = transcript.rstrip()
    words, locale = words_of(text), words_in(language)
    if not words or text.endswith(("..", "…", ",", "-")):
        return False
    if locale.awaits_noun and re.search(locale.awaits_noun, " ".join(words[-3:])):
        return False
    if text.endswith("?") and words[0] in locale.question_words and words[-1] in locale.stranded:
        return True
    is_closed = text.endswith((".", "?", "!")) or len(words) <= _BARE_ANSWER
    return is_closed and words[-1] not in locale.dangling
