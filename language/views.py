"""Text, N-best lists and confusion networks, each reduced to a few weighted sentences.

Only the likeliest words are read, so a message at the size limit costs little more than a long typed one.
"""

from functools import lru_cache
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from language.tokens import bare_words, split_words
from language.utterance import Scored, Utterance

MOST_SENTENCES = 10
MOST_WORDS = 400  # in all the sentences of a view
MOST_BINS = 150
MOST_ARCS = 12  # in a bin
NETWORK_PATHS = 6
LEAST_BRANCH = 0.01  # rarer words of a network are evidence, but start no sentence of their own

_NOT_WORDS = frozenset({"", "!null", "<s>", "</s>", "<sil>", "<eps>", "<unk>", "[unk]"})

Path = tuple[tuple[str, ...], float]


class View(NamedTuple):
    paths: list[Path]  # best first; their weights sum to 1
    mass: float  # the chance that the front-end gives to any of them being right
    spoken: bool
    posteriors: dict[str, float]  # of every word in a network, however unlikely


def listed_view(utterance: Utterance) -> View | None:
    """The typed text and the transcripts."""
    if utterance.text is None and utterance.transcripts is None:
        return None
    listed = [] if utterance.text is None else [Scored(utterance.text, 1.0)]
    listed += sorted(utterance.transcripts or (), key=itemgetter(1), reverse=True)
    paths: dict[tuple[str, ...], float] = {}
    room = MOST_WORDS
    for text, score in listed:
        if len(paths) == MOST_SENTENCES or room <= 0:
            break
        words = tuple(split_words(_without_markers(text))[:room])
        paths[words] = paths.get(words, 0.0) + score
        room -= len(words)
    return View(_normalised(paths), min(1.0, sum(score for _, score in listed)), utterance.text is None, {})


def network_view(utterance: Utterance) -> View | None:
    if utterance.network is None:
        return None
    posteriors: dict[str, float] = {}
    paths: dict[tuple[str, ...], float] = {(): 1.0} if utterance.network else {}
    for arcs in _spoken_bins(utterance.network):
        branches: dict[tuple[str, ...], float] = {(): max(0.0, 1 - sum(score for _, score in arcs))}
        for text, score in nlargest(MOST_ARCS, arcs, itemgetter(1)) if len(arcs) > MOST_ARCS else arcs:
            words = _arc_words(text[:40])
            for word in words:
                posteriors[word] = max(score, posteriors.get(word, 0.0))
            branches[words] = branches.get(words, 0.0) + score
        paths = _extended(paths, [branch for branch in branches.items() if branch[1] >= LEAST_BRANCH])
    return View(_normalised(paths), 1.0, True, posteriors)


def is_silent(utterance: Utterance) -> bool:
    """Whether the front-end reported that nothing was said, as opposed to nothing that we can read."""
    heard = [*(utterance.transcripts or ()), *(arc for arcs in utterance.network or () for arc in arcs)]
    if utterance.text is not None:
        heard.append(Scored(utterance.text, 1.0))
    return bool(heard) and not any(_without_markers(text).strip() for text, _ in heard)


def _without_markers(text: str) -> str:
    if "<" in text or "!" in text or "[" in text:
        return " ".join(word for word in text.split() if word.lower() not in _NOT_WORDS)
    return text


@lru_cache(maxsize=4096)
def _arc_words(text: str) -> tuple[str, ...]:
    return tuple(bare_words(_without_markers(text))[:3])


def _spoken_bins(network: list[list[Scored]]) -> list[list[Scored]]:
    """In a very long network, the bins most likely to hold a word, in their order."""
    if len(network) <= MOST_BINS:
        return network
    spoken = [sum(score for text, score in arcs if text.lower() not in _NOT_WORDS) for arcs in network]
    return [network[at] for at in sorted(nlargest(MOST_BINS, range(len(network)), spoken.__getitem__))]


def _extended(paths: dict[tuple[str, ...], float], branches: list[Path]) -> dict[tuple[str, ...], float]:
    if len(branches) <= 1:
        return (
            {path + branches[0][0]: p for path, p in paths.items()} if branches and branches[0][0] else paths
        )
    longer: dict[tuple[str, ...], float] = {}
    for path, p in paths.items():
        for words, q in branches:
            longer[path + words] = longer.get(path + words, 0.0) + p * q
    return dict(_normalised(longer)[:NETWORK_PATHS])


def _normalised(paths: dict[tuple[str, ...], float]) -> list[Path]:
    total = sum(paths.values())
    ranked = sorted(paths.items(), key=itemgetter(1), reverse=True)
    return [(words, p / total) for words, p in ranked] if total else []
