"""How a worker shares its time between callers."""

import asyncio
import threading

import pytest

from bench.services import seeded
from server.settings import Settings
from server.worker import SENTENCE, Worker


@pytest.fixture
def worker(tmp_path):
    worker = Worker(Settings(db=seeded(tmp_path / "buds.db"), decoder="grammar"))
    yield worker
    asyncio.run(worker.stop())


def test_a_crowd_of_typed_turns_holds_other_callers_up_for_one_sentence_at_most(worker):
    served = []

    async def crowd():
        typed = asyncio.gather(*(worker.read_words(50, served.append, "s") for _ in range(20)))
        while not typed.done():
            served.append(".")
            await asyncio.sleep(0)

    asyncio.run(crowd())
    assert served.count("s") == 20 and "ss" not in "".join(served)


def test_more_than_a_sentence_is_read_in_a_thread(worker):
    assert asyncio.run(worker.read_words(SENTENCE, threading.get_ident)) != threading.get_ident()
