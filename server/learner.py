"""The learner: a process of its own at the lowest priority, so that it takes no time from turns."""

import logging.config
import multiprocessing
import os
import signal
import time
import zlib
from typing import Any

import msgspec
from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from db.database import open_database
from db.policies import PolicyStore, Progress
from db.sessions import SessionStore
from db.venues import VenueStore
from ontology.errors import BadFileError
from ontology.model_files import decode_model, encode_model
from ontology.schema import Ontology
from policy.gp.model import GpModel
from policy.systems import AnyModel, decode_policy, encode_policy, load_system, suits
from server.logs import log, log_config
from server.settings import Settings
from simulation.apprentice import Apprentice, starting_from, trial

FORMAT = 1
MOST_CALLS = 1000  # in one round


class _State(msgspec.Struct):
    start: GpModel
    checkpoint: Any


def stored_policy(
    store: PolicyStore, number: int, origin: str | AnyModel, ontology: Ontology
) -> str | AnyModel:
    """The origin stands in for a policy that was made before the town was given other slots."""
    if not number:
        return origin
    stored = store.read(number)
    try:
        policy = stored if isinstance(stored, str) else decode_policy(stored)
        load_system(policy, ontology)
    except BadFileError as error:
        log(logging.WARNING, "stored policy passed over", policy=number, cause=str(error))
        return origin
    return policy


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
        settings, store = self._settings, self._store
        before = store.progress()
        verdicts = store.verdicts(
            before.heard, now - settings.learn_seconds, settings.learn_anonymous, MOST_CALLS
        )
        if len(verdicts) < settings.learn_batch:
            return
        town = self._town = self._venues.refresh(self._town)
        number = store.live()
        live = stored_policy(store, number, self._origin, town.ontology)
        apprentice = self._resume() or Apprentice(starting_from(live, town))
        calls = (call for session, _ in verdicts if (call := self._sessions.call(session)))
        count = before.calls + apprentice.study(calls, town, settings.tracker)

        if (key := (number, town.revision)) not in self._tried:
            self._tried = {key: self._try(live)}
        candidate = apprentice.model()
        reward, to_match = self._try(candidate), self._tried[key]
        passed = (encode_policy(candidate), reward) if reward >= to_match else None
        after = Progress(before.revision, verdicts[-1][1], count, before.refused + (not passed))
        state = encode_model("learner", FORMAT, _State(apprentice.start, apprentice.checkpoint()))
        if store.advance(after, zlib.compress(state, 1), passed, time.time()):
            event = "policy learned" if passed else "policy refused"
            log(logging.INFO, event, calls=count, reward=round(reward, 2), to_match=round(to_match, 2))

    def _resume(self) -> Apprentice | None:
        if (saved := self._store.state()) is None:
            return None
        state = decode_model(zlib.decompress(saved), "learner", FORMAT, _State, "the learner's state")
        if not suits(state.start, self._town.ontology):
            return None
        apprentice = Apprentice(state.start)
        apprentice.restore(state.checkpoint)
        return apprentice

    def _try(self, policy: str | AnyModel) -> float:
        return trial(policy, self._town, self._settings.learn_trial, self._settings.tracker).reward


def keep_learning(database: str, settings: Settings, origin: str | AnyModel, key: str) -> None:
    """Until the worker that started this process ends it, or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(19)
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
