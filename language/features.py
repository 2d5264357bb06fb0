"""The cnet decoder's inputs: one row of features for the utterance, and one for each topic it may be about."""

import math
from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

from language.evidence import Evidence, kind_of
from language.lexicon import Lexicon
from language.sounds import Sounds, Topic
from language.utterance import Utterance
from language.views import listed_view, network_view
from ontology.acts import BARE_USER_ACTS, DONTCARE, HERE, THIS, Act, Acts, fold, slot_in_question
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology

MOST_TOPICS = 32
MOST_GUESSES = 4  # from each of sounds, confusions and a network's unlikely words
FEW_VALUES = 6  # any value of such a slot may be the answer to a question about it

Features = dict[str, float]
# For a word or a pair of words, the topics that callers were really speaking of, and how often.
Confusions = dict[str, list[tuple[str, str, float]]]


class Rows(NamedTuple):
    utterance: Features
    shared: Features  # belongs to the utterance's row, and to that of every topic
    words: Features  # belongs to the row of every topic
    topics: dict[Topic, Features]
    mass: float


def topic_of(act: Act, ontology: Ontology) -> tuple[Topic, str]:
    """What an act is about, and what it says of that. A yes/no slot is a topic as a whole."""
    kind, name, value = act
    if kind == "request" or value == DONTCARE:
        return (name, ""), "request" if kind == "request" else DONTCARE
    if name in ontology.by_name and ontology.by_name[name].is_flag:
        if kind == "confirm":
            return (name, ""), "request"
        return (name, ""), "inform" if (kind == "inform") == (value == "true") else "deny"
    return (name, value), kind


def gather(utterance: Utterance, lexicon: Lexicon, system: Acts) -> dict[str, Evidence]:
    listed, network = listed_view(utterance), network_view(utterance)
    views = {"asr" if listed and listed.spoken else "text": listed, "net": network}
    return {name: Evidence(view, lexicon, system) for name, view in views.items() if view and view.paths}


class Featuriser:
    def __init__(self, lexicon: Lexicon, sounds: Sounds, confusions: Confusions) -> None:
        self._ontology = lexicon.ontology
        self._sounds = sounds
        self._confusions = confusions

    def rows(self, views: dict[str, Evidence], hypotheses: list[Hypothesis] | None, system: Acts) -> Rows:
        asked = slot_in_question(system)
        shared = {f"system {act.kind}": 1.0 for act in system[:16]}
        shared["views " + " ".join([*views, *["slu"] * bool(hypotheses)])] = 1.0
        whole: Features = defaultdict(float, {f"asked {kind_of(asked)}": 1.0} if asked else {})
        topics: dict[Topic, Features] = defaultdict(dict)
        rows = Rows(whole, shared, {}, topics, 1.0)
        for name, evidence in views.items():
            self._add_view(name, evidence, 1 / len(views), rows)
        if hypotheses:
            self._add_acts("slu", self._marginals(hypotheses), rows)
        if spoken := [evidence for evidence in views.values() if evidence.view.spoken]:
            self._add_guesses(spoken, asked, topics)
            self._add_expected(system, asked, topics)
        if len(topics) > MOST_TOPICS:
            topics = {
                topic: topics[topic] for topic in nlargest(MOST_TOPICS, topics, lambda t: _support(topics[t]))
            }
        self._add_relations(system, asked, bool(spoken), topics)
        words = {f"word {gram}": p for gram, p in whole.items() if " " not in gram}
        mass = max(
            [evidence.view.mass for evidence in views.values()] + [sum(h.score for h in hypotheses or ())]
        )
        return Rows(whole, shared, words, topics, min(mass, 1.0))

    def _add_view(self, view: str, evidence: Evidence, share: float, rows: Rows) -> None:
        words, top = evidence.view.paths[0]
        rows.shared[f"{view} top"] = top
        rows.shared[f"{view} length"] = math.log1p(min(len(words), 20)) / 2
        for gram, p in evidence.grams.items():
            rows.utterance[gram] += p * share
        self._add_acts(view, evidence.acts, rows)
        for topic, (rank, how, (far_left, left, right, far_right)) in evidence.sightings.items():
            p, row = evidence.tempered[topic], rows.topics[topic]
            row[f"{view} posterior"] = evidence.posterior[topic]
            row[f"{view} rank {min(rank, 3)}"] = row[f"how {how}"] = 1.0
            row[f"{view} tempered"] = math.sqrt(p)
            row["heard"] = row.get("heard", 0.0) + p * share
            for context in (f"{left} _", f"_ {right}", f"{far_left} {left} _", f"_ {right} {far_right}"):
                row[context] = row.get(context, 0.0) + share

    def _add_acts(self, view: str, acts: dict[Act, float], rows: Rows) -> None:
        for act, p in acts.items():
            if act.kind in BARE_USER_ACTS or act.slot == THIS:
                rows.shared[f"{view} act {act.slot or act.kind}"] = p
                if view != "slu":
                    rows.shared[name] = max(p, rows.shared.get(name := f"rule {act.slot or act.kind}", 0.0))
                continue
            topic, says = topic_of(act, self._ontology)
            row = rows.topics[topic]
            row[f"{view} says {says}"] = p
            rows.shared[name] = max(
                p, rows.shared.get(name := f"{'slu' if view == 'slu' else 'rule'} some {says}", 0.0)
            )
            if view == "slu":
                row["slu log"] = _log_scale(p)
            else:
                row[name] = max(p, row.get(name := f"rule says {says}", 0.0))

    def _marginals(self, hypotheses: list[Hypothesis]) -> dict[Act, float]:
        marginals: dict[Act, float] = defaultdict(float)
        for acts, score in nlargest(10, hypotheses, lambda hypothesis: hypothesis.score):
            for kind, name, value in acts:
                slot = self._ontology.by_name.get(name)
                spelt = (slot and value and slot.spelling(value)) or fold(value)
                if kind in BARE_USER_ACTS or (kind in ("inform", "deny", "confirm", "request") and name):
                    marginals[Act(kind, name, spelt)] += score
        return marginals

    def _add_guesses(self, spoken: list[Evidence], asked: str, topics: dict[Topic, Features]) -> None:
        """Topics that no sentence names, but that sound like its words or were often misheard as them."""
        likeness: dict[Topic, float] = defaultdict(float)
        alike: dict[Topic, float] = defaultdict(float)
        confused: dict[Topic, float] = defaultdict(float)
        surest: dict[Topic, float] = defaultdict(float)
        buried: dict[Topic, float] = {}
        for evidence in spoken:
            for letters, p in evidence.loose.items():
                for topic, score in self._sounds.like(letters):
                    likeness[topic] = max(likeness[topic], score)
                    alike[topic] = max(alike[topic], score * math.sqrt(p))
            for gram, p in confusable(evidence, asked).items():
                for name, value, chance in self._confusions.get(gram, ()):
                    confused[name, value] += chance * p / len(spoken)
                    surest[name, value] = max(surest[name, value], chance * math.sqrt(p))
            posteriors = evidence.view.posteriors
            for word in posteriors.keys() & self._sounds.containing.keys():
                for topic, words in self._sounds.containing[word]:
                    if least := min(posteriors.get(word, 0.0) for word in words):
                        buried[topic] = least
        for scores in (alike, confused, buried):
            for topic in nlargest(MOST_GUESSES, scores, scores.__getitem__):
                if topic not in topics and (scores is buried or scores[topic] > 0.04) and self._exists(topic):
                    topics[topic] = {}
        for topic, row in topics.items():
            if topic in alike:
                row["likeness"], row["alike"] = likeness[topic], alike[topic]
            if topic in confused:
                row["confused"], row["surest"] = math.sqrt(confused[topic]), math.sqrt(surest[topic])
            if topic in buried:
                row["arc"], row["arc log"] = math.sqrt(buried[topic]), _log_scale(buried[topic])

    def _exists(self, topic: Topic) -> bool:
        slot = self._ontology.by_name.get(topic[0])
        return slot is not None and (not topic[1] or slot.spelling(topic[1]) == topic[1])

    def _add_expected(self, system: Acts, asked: str, topics: dict[Topic, Features]) -> None:
        """Answers that the system's question invites."""
        if (slot := self._ontology.informable.get(asked)) and not slot.is_flag:
            offered = [slot.spelling(act.value) for act in system[:4] if act.slot == asked and act.value]
            for value in slot.values if len(slot.values) <= FEW_VALUES else offered:
                if value and value != DONTCARE:
                    topics.setdefault((asked, value), {})

    def _add_relations(self, system: Acts, asked: str, spoken: bool, topics: dict[Topic, Features]) -> None:
        """How each topic stands to the system's act, and to the other topics of its slot."""
        said: dict[str, list[Act]] = defaultdict(list)
        for act in system[:16]:
            said[act.slot].append(act)
        support = {topic: _support(row) for topic, row in topics.items()}
        ranked: dict[str, list[Topic]] = defaultdict(list)
        for topic in sorted(support, key=support.__getitem__, reverse=True):
            if topic[1]:
                ranked[topic[0]].append(topic)
        for topic, row in topics.items():
            name, value = topic
            slot = self._ontology.by_name.get(name)
            shape = "value" if value else "flag" if slot and slot.is_flag else "slot"
            row[shape if slot and slot.searchable else "fact"] = row[f"{shape} {kind_of(name)}"] = 1.0
            if spoken and value and name != "name":
                row[f"is {fold(value)}"] = 1.0
            if name == asked:
                row[f"asked {shape}"] = 1.0
            for act in said.get(name, ()):
                row[f"{'same' if value and fold(act.value) == fold(value) else shape} {act.kind}"] = 1.0
            if rival := next((other for other in ranked.get(name, ())[:2] if other != topic), None):
                row[f"rival {shape}"] = support[rival]
                row["lead"] = support[topic] - support[rival]
                if any(fold(act.value) == fold(rival[1]) for act in said.get(name, ())):
                    row["rival said"] = support[rival]
                if value and spoken and (value in rival[1] or rival[1] in value):
                    row["within rival" if value in rival[1] else "around rival"] = support[rival]
            if value and (name, "") in support:
                row["slot named"] = support[name, ""]
            if value == HERE:
                row["how exact"] = row["heard"] = row.get("rule says inform", 0.0)


def confusable(evidence: Evidence, asked: str) -> dict[str, float]:
    """What confusions are keyed by: words and pairs, and words in answer to a question."""
    if not asked:
        return evidence.heard
    return evidence.heard | {f"{asked}? {word}": p for word, p in evidence.heard.items() if " " not in word}


def _support(row: Features) -> float:
    """A rough strength, enough to tell a topic's chief rival."""
    guessed = 0.15 * row.get("confused", 0.0) + 0.1 * row.get("alike", 0.0)
    return 0.8 * row.get("heard", 0.0) + 0.2 * row.get("slu says inform", 0.0) + guessed


def _log_scale(p: float) -> float:
    return max(0.0, 1 + math.log(p + 1e-30) / 20)
