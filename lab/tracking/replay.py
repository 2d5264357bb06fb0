"""Replay logged calls, in process or through a running server, and score the beliefs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx

from db.importing.ontologies import parse_ontology
from db.town import Town
from db.venues import VenueStore
from dialogue.guide import Guide
from lab.corpus import INPUTS, Call, Corpus
from lab.tracking.scoring import Verdict, judge
from ontology.errors import BadFileError, InvalidInputError, UnavailableError
from ontology.schema import Ontology, Slot
from tracker.belief import BeliefReport

Track = Callable[[Call], Iterable[BeliefReport]]


class Remote(NamedTuple):
    client: httpx.Client

    def ontology(self) -> Ontology:
        informable = self._ask("GET", "/v1/ontology")["informable"]
        return Ontology(tuple(Slot(name, True, tuple(values)) for name, values in informable.items()))

    def track(self, inputs: Collection[str], call: Call) -> Iterator[BeliefReport]:
        session = self._ask("POST", "/v1/sessions")["session"]
        for number, turn in enumerate(call.turns, 1):
            body = turn.body(inputs) | {"turn": number, "explain": True}
            yield self._ask("POST", f"/v1/sessions/{session}/turns", body)["belief"]
        # Replayed calls must not turn up in the operator's statistics, or in what the server learns from.
        self._ask("DELETE", f"/v1/sessions/{session}")

    def _ask(self, method: str, path: str, body: Any = None) -> Any:
        response = self.client.request(method, path, json=body)
        if response.is_error:
            raise UnavailableError(f"the server answered {response.status_code}: {response.text[:300]}")
        return response.json() if response.content else None


@contextmanager
def connect(url: str, key: str | None) -> Iterator[Remote]:
    try:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        with httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False) as client:
            yield Remote(client)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnavailableError(f"--url: cannot reach {url}: {error}") from None


def track(guide: Guide, inputs: Collection[str], call: Call) -> Iterator[BeliefReport]:
    state, _ = guide.greet()
    for turn in call.turns:
        state = guide.step(state, turn.utterance(inputs), turn.system).state
        yield guide.belief(state)


def verdicts(tracker: Track, calls: Sequence[Call], informable: Collection[str]) -> list[tuple[str, Verdict]]:
    return [verdict for call in calls for verdict in judge(call, list(tracker(call)), informable)]


def goal_slots(calls: Sequence[Call], ontology: Ontology) -> list[str]:
    """The slots to score. A town that is not the corpus's would only give a meaningless figure."""
    slots = ontology.informable
    goals = {
        pair for call in calls for turn in call.turns if turn.labels for pair in turn.labels.goals.items()
    }
    lacking = sorted(f"{s}={value}" for s, value in goals if s not in slots or not slots[s].spelling(value))
    if 2 * len(lacking) > len(goals):
        raise BadFileError(
            f"the town lacks most of the corpus's goals, such as {lacking[0]}; "
            "load the corpus's own with `buds import --ontology`"
        )
    return list(slots)


def town_of(corpus: Corpus, db: str | None) -> Town:
    """Tracking needs no venues, so the corpus's own ontology will do."""
    if db:
        return VenueStore.existing(db).load()
    if (document := corpus.ontology()) is None:
        raise BadFileError(f"{corpus.path} holds no ontology*.json; import its town and give --db")
    return Town(parse_ontology(str(corpus.path), document), [])


def read_inputs(text: str) -> tuple[str, ...]:
    views = INPUTS if text.lower() == "all" else tuple(view.strip().lower() for view in text.split("+"))
    if not set(views) <= set(INPUTS):
        raise InvalidInputError(f"--input: expected all, or some of {'+'.join(INPUTS)}, not {text!r}")
    return views
