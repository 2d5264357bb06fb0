import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontology.errors import UnavailableError
from server.threads import LARGEST_BATCH, Batches


def run_together(numbers, queue=100, cancelled=()):
    async def run():
        batches = Batches(queue)
        tasks = [asyncio.create_task(batches.run(divmod, 60, number)) for number in numbers]
        await asyncio.sleep(0)
        for at in cancelled:
            tasks[at].cancel()
        outcomes = await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), 10)
        assert await batches.run(divmod, 7, 2) == (3, 1)
        batches.close()
        return outcomes

    with ThreadPoolExecutor(1) as apart:  # the browser's tests leave a loop running in this thread
        return apart.submit(asyncio.run, run()).result()


def test_each_caller_gets_the_result_of_its_own_work():
    numbers = range(1, 2 * LARGEST_BATCH + 5)
    assert run_together(numbers) == [divmod(60, number) for number in numbers]


@pytest.mark.parametrize(
    ("numbers", "options", "error"),
    [
        ([1, 2, 0], {}, ZeroDivisionError),
        ([1, 2, 3], {"cancelled": [2]}, asyncio.CancelledError),
        ([1, 2, 3], {"queue": 2}, UnavailableError),
    ],
)
def test_work_that_fails_or_is_given_up_or_refused_harms_no_other(numbers, options, error):
    *others, last = run_together(numbers, **options)
    assert others == [(60, 0), (30, 0)] and isinstance(last, error)
