"""The learner: a process of its own, so that turns never wait for it."""

import logging.config
import multiprocessing
import os
import signal
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from db.database import open_database
from db.policies import PolicyStore, Progress
from db.sessions import SessionStore
from db.venues import VenueStore
from ontology.model_files import decode_model, encode_model
from policy.choosers.gp.model import GpModel
from policy.systems import AnyModel, encode_policy, suits
from server.logs import log, log_config
from server.settings import Settings
from server.stored_policy import stored_policy
from simulation.online import OnlineLearner, starting_from, trial

FORMAT = 1
MOST_CALLS = 1000  # in one round
NICENESS = 10


class _State(msgspec.Struct):
    start: GpModel
    checkpoint: Any


class _RoundResult(NamedTuple):
    calls: int
    state: bytes
    file: bytes
    reward: float
    to_match: float  # the live policy's reward in the same trial


class Learner:
    """All that it knows is in the database, so that any worker's learner can carry on from any other's."""

    def __init__(self, engine: Engine, settings: Settings, origin: str | AnyModel, key: str) -> None:
        self._settings, self._origin = settings, origin
        self._store, self._sessions = PolicyStore(engine, key), SessionStore(engine)
        self._venues = VenueStore(engine)
        self._town = self._venues.load()
        self._tried: dict[tuple[int, int], float] = {}  # the live policy's reward, by its id and the town's

    def round(self, now: float) -> None:
        """Learn from the new verdicts. The newest wait, since an earlier one may not be committed yet."""
        settings, before = self._settings, self._store.progress()
        settled = now - settings.learn_seconds
        verdicts = self._store.verdicts(before.heard, settled, settings.learn_anonymous, MOST_CALLS)
        if len(verdicts) < settings.learn_batch:
            return
        # Saving keeps its priority, or turns would wait for a slow thread that held the write lock.
        with ThreadPoolExecutor(1, initializer=_lower_priority) as thread:
            count, state, file, reward, to_match = thread.submit(self._study, verdicts).result()
        passed = (file, reward) if reward >= to_match else None
        after = Progress(
            before.revision, verdicts[-1][1], before.calls + count, before.refused + (not passed)
        )
        if self._store.advance(after, state, passed, time.time()):
            event = "policy learned" if passed else "policy refused"
            log(logging.INFO, event, calls=after.calls, reward=round(reward, 2), to_match=round(to_match, 2))

    def _study(self, verdicts: list[tuple[str, float]]) -> _RoundResult:
        town = self._town = self._venues.refresh(self._town)
        number = self._store.live()
        live = stored_policy(self._store, number, self._origin, town.ontology)
        if (key := (number, town.revision)) not in self._tried:
            self._tried = {key: self._try(live)}
        learner = self._resume() or OnlineLearner(starting_from(live, town))
        calls = (call for session, _ in verdicts if (call := self._sessions.call(session)))
        count = learner.study(calls, town, self._settings.tracker)
        state = encode_model("learner", FORMAT, _State(learner.start, learner.checkpoint()))
        model = learner.model()
        return _RoundResult(
            count, zlib.compress(state, 1), encode_policy(model), self._try(model), self._tried[key]
        )

    def _resume(self) -> OnlineLearner | None:
        if (saved := self._store.state()) is None:
            return None
        state = decode_model(zlib.decompress(saved), "learner", FORMAT, _State, "the learner's state")
        if not suits(state.start, self._town.ontology):
            return None
        learner = OnlineLearner(state.start)
        learner.restore(state.checkpoint)
        return learner

    def _try(self, policy: str | AnyModel) -> float:
        return trial(policy, self._town, self._settings.learn_trial, self._settings.tracker).reward


def _lower_priority() -> None:
    """On Linux this lowers the priority of the calling thread alone."""
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, 0, max(NICENESS, os.nice(0)))


def keep_learning(database: str, settings: Settings, origin: str | AnyModel, key: str) -> None:
    """Until the worker that started this process ends it, or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.config.dictConfig(log_config(settings.log_level))
    log(logging.INFO, "learning")
    learner, worker = None, multiprocessing.parent_process()
    while worker and worker.is_alive():
        try:
            learner = learner or Learner(
                open_database(database, settings.db_timeout_seconds), settings, origin, key
            )
            learner.round(time.time())
        except DBAPIError:
            pass  # the worker reports it, and the same verdicts will be there next time
        except Exception as error:
            log(logging.ERROR, "learning failed", error=error)
        worker.join(settings.learn_seconds)
