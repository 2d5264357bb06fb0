"""Whisper, made to give what a belief tracker needs: several transcripts, each with a probability."""

import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel

from language.utterance import Scored, log_scored
from ontology.errors import BadFileError
from ontology.schema import LANGUAGES
from speech.audio import MAX_SECONDS, RATE, Samples, samples_in
from speech.hints import Hints, words_of
from speech.locales import LOCALES
from speech.recognition import Recognition

BEAM = 5
KNOWN_WORD_BONUS = 1.5  # added to a transcript's log-probability for each word of a value of the town

# Whisper was trained on windows of 30 s. A shorter one is quicker, but needs silence at its end.
_SHORTEST_WINDOW = 8.0
_SILENCE_AFTER = 2.5
_TOKENS_A_SECOND = 7  # more than anyone says
_LONGEST_PROMPT = 220  # tokens
_LOOP = re.compile(r"(\b\w.{1,80}?)(?:\W+\1){2,}|(\b\w.{15,}?)\W+\2", re.IGNORECASE)

# The odds that a visitor keeps to the call's language, and that they speak one which the guide does not.
_ODDS_SAME_LANGUAGE = 4.0
_ODDS_OTHER_LANGUAGE = 0.04
_SHORTEST_FOR_LANGUAGE = 1.6  # seconds of sound; "no" and "OK" belong to every language

# Down to this log-probability a token, nine transcripts in ten were right. Below it, most were not.
_TRUSTED_LOG_P = -0.45
_DISTRUST = 2.0

# Given noise, Whisper invents words or repeats its prompt, but doubts both the words and that anyone spoke.
_P_NO_SPEECH = 0.2
_DOUBTFUL_LOG_P = -0.8  # a token
_HOPELESS_LOG_P = -2.0
_FILLER = re.compile(r"\W*(h?m+|[aeouä]h+m*|[eu]m+|er|erm|euh|ugh|ahem|coughs?|music)\W*", re.IGNORECASE)


class _Path(NamedTuple):
    text: str
    log_p: float
    tokens: int  # with the one that ends it


class Recogniser:
    """Up to `threads` utterances can be recognised at once, each on one core."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        try:
            self._whisper = WhisperModel(
                str(folder), device="cpu", compute_type="int8", cpu_threads=1, num_workers=threads
            )
        except (RuntimeError, ValueError, OSError) as error:
            raise BadFileError(f"BUDS_WHISPER: cannot load the model in {folder}: {error}") from error
        self._tokenizer = self._whisper.hf_tokenizer

    def recognise(self, speech: Samples, hints: Hints) -> Recognition:
        if not len(speech):
            return Recognition([], hints.language)
        seconds = len(speech) / RATE
        encoded = self._encode(speech, max(_SHORTEST_WINDOW, math.ceil(seconds + _SILENCE_AFTER)))
        language = self._language(encoded, seconds, hints.language)
        prompt = self._prompt(hints, language)
        paths = self._decode(encoded, prompt, seconds)
        if paths and _LOOP.search(paths[0].text):
            paths = self._decode(self._encode(speech, MAX_SECONDS), prompt, seconds)
        return Recognition(_rescored(paths, hints), language)

    def _encode(self, speech: Samples, seconds: float) -> Any:
        window = np.zeros(samples_in(min(seconds, MAX_SECONDS)), np.float32)
        speech = speech[-len(window) :]
        window[: len(speech)] = speech / max(2 * np.abs(speech).max(), 1e-4)
        return self._whisper.encode(self._whisper.feature_extractor(window, padding=0))

    def _language(self, encoded: Any, seconds: float, current: str) -> str:
        if not self._whisper.model.is_multilingual:
            return "en"
        if seconds < _SHORTEST_FOR_LANGUAGE:
            return current
        odds = dict.fromkeys(LANGUAGES, 1.0) | {current: _ODDS_SAME_LANGUAGE}
        detected = {token.strip("<|>"): p for token, p in self._whisper.model.detect_language(encoded)[0]}
        return str(max(detected, key=lambda code: detected[code] * odds.get(code, _ODDS_OTHER_LANGUAGE)))

    def _prompt(self, hints: Hints, language: str) -> list[int]:
        task = f"<|{language}|><|transcribe|>" if self._whisper.model.is_multilingual else ""
        start = self._tokens(f"<|startoftranscript|>{task}<|notimestamps|>")
        if not (text := hints.prompt(language).replace("<|", "")):  # a venue's name is never a control token
            return start
        return self._tokens("<|startofprev|>") + self._tokens(f" {text}")[-_LONGEST_PROMPT:] + start

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _decode(self, encoded: Any, prompt: list[int], seconds: float) -> list[_Path]:
        """The beam's paths, best first, or none if the sound holds no words."""
        most = 10 + round(_TOKENS_A_SECOND * seconds)
        [result] = self._whisper.model.generate(
            encoded,
            [prompt],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            length_penalty=0,  # so that a score is a log-probability
            max_length=most + max(len(prompt), most),  # at most half of it is ever generated
            return_scores=True,
            return_no_speech_prob=True,
        )
        paths = [
            _Path(self._tokenizer.decode(tokens).strip(), log_p, len(tokens) + 1)
            for tokens, log_p in zip(result.sequences_ids, result.scores, strict=True)
        ]
        least = _DOUBTFUL_LOG_P if result.no_speech_prob > _P_NO_SPEECH else _HOPELESS_LOG_P
        best = paths[0]
        is_nothing = _FILLER.fullmatch(best.text) or any(best.text == own.prompt for own in LOCALES.values())
        return [] if is_nothing or best.log_p / best.tokens < least else paths


def _rescored(paths: list[_Path], hints: Hints) -> list[Scored]:
    """Favours the town's own words. The scores sum to the chance that any transcript is right."""
    texts: dict[tuple[str, ...], str] = {}
    log_ps: dict[tuple[str, ...], float] = {}
    for path in paths:
        if (words := _comparable_words(path.text)) and not (texts and _LOOP.search(path.text)):
            texts.setdefault(words, path.text)
            log_ps[words] = float(np.logaddexp(log_ps.get(words, -math.inf), path.log_p))
    if not texts:
        return []
    scores = [
        (texts[words], log_p + KNOWN_WORD_BONUS * hints.known_words(list(words)))
        for words, log_p in log_ps.items()
    ]
    shortfall = max(0.0, _TRUSTED_LOG_P - paths[0].log_p / paths[0].tokens)
    p_any = math.exp(-_DISTRUST * shortfall)
    return [Scored(text, p * p_any) for text, p in log_scored(sorted(scores, key=lambda item: -item[1]))]


def _comparable_words(text: str) -> tuple[str, ...]:
    """What tells one transcript from another: not punctuation, case, or its having been written twice."""
    words = tuple(words_of(text))
    half = words[: len(words) // 2]
    return half if half * 2 == words else words
