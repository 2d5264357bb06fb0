"""Server CPU for each durable turn, beside the floor. Options go to `buds serve`:

python -m bench.turns [--postgres] [--policy NAME ...]
"""

import json
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import uvloop

from bench.callers import TRANSPORTS, over_websocket, p99_ms, speak
from bench.services import Postgres, Server, Service, free_port, seeded
from bench.workloads import Dialogue, dialogues, in_words
from db.demo import demo_town

CALLERS = 64
ROUNDS = 5
DIALOGUES = 640  # in each round
TYPED_DIALOGUES = 256


class Run(NamedTuple):
    service: Service
    rounds: list[list[Dialogue]]


def floor(folder: Path) -> Service:
    port, root = free_port(), str(Path(__file__).parents[1])
    return Service([sys.executable, "-m", "bench.floor", str(port)], folder, port, {"PYTHONPATH": root})


def cpu_per_turn(service: Service, transport: str, calls: list[Dialogue]) -> float:
    """In microseconds. It includes making each dialogue's session and socket."""
    before = service.cpu_seconds()
    turns = len(uvloop.run(speak(service.port, transport, calls, CALLERS)))
    return 1e6 * (service.cpu_seconds() - before) / turns


def side_by_side(transport: str, first: Run, second: Run) -> tuple[float, float, float]:
    """The median cost of a turn in each of two services, and the median of their ratios.

    Their rounds alternate, so that both feel the same noise. The first only warms up.
    """
    costs = [
        (cpu_per_turn(first.service, transport, calls), cpu_per_turn(second.service, transport, others))
        for calls, others in zip(first.rounds, second.rounds, strict=True)
    ][1:]
    ones, others = zip(*costs, strict=True)
    return statistics.median(ones), statistics.median(others), statistics.median(a / b for a, b in costs)


def compare(name: str, server: Server, bare: Service, transport: str, rounds: list[list[Dialogue]]) -> None:
    """The last round is one caller's."""
    *crowded, last = rounds
    ours, floors, ratio = side_by_side(transport, Run(server, crowded), Run(bare, crowded))
    alone = p99_ms(uvloop.run(speak(server.port, transport, last[:250], 1)))
    print(f"{name}: {ours:.0f} µs a turn, floor {floors:.0f} µs, ratio {ratio:.2f}")
    print(f"{name}: one caller's p99 {alone:.1f} ms")


def long_calls(server: Server) -> None:
    """Median time of one caller's turns 6 to 15 and 996 to 1,005, taken alternately from two sessions."""
    spoken = [json.loads(turn) for call in dialogues(demo_town(), 2 * 126) for turn in call]
    turns = [json.dumps({"hypotheses": turn["hypotheses"]}) for turn in spoken]

    async def measure(script: list[str]) -> tuple[list[float], list[float]]:
        async with over_websocket(server.port) as (_, young), over_websocket(server.port) as (_, old):
            for turn in script[:995]:
                await old(turn)
            for turn in script[990:995]:
                await young(turn)
            seconds: tuple[list[float], list[float]] = ([], [])
            for turn in script[995:1005]:
                for ask, taken in zip((young, old), seconds, strict=True):
                    began = time.perf_counter()
                    await ask(turn)
                    taken.append(time.perf_counter() - began)
            return seconds

    runs = [uvloop.run(measure(turns[start:])) for start in range(0, 1000, 200)]
    early, late = (1e6 * statistics.median(t for run in runs for t in run[side]) for side in (0, 1))
    print(f"turn 10: {early:.0f} µs from send to reply; turn 1,000: {late:.0f} µs; ratio {late / early:.2f}")


def main(options: list[str]) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if "--postgres" in options:
            url = seeded(stack.enter_context(Postgres()).new_database())
            options = [*(option for option in options if option != "--postgres"), "--db", url]
        server, began = Server(folder, *options), time.monotonic()
        stack.enter_context(server)
        ready = time.monotonic() - began
        print(f"ready in {ready:.2f} s ({server.cpu_seconds():.2f} s of CPU), {server.memory() / 1e6:.0f} MB")
        bare = stack.enter_context(floor(folder))
        town, typed, seeds = demo_town(), in_words("text"), range(ROUNDS + 2)
        for transport in TRANSPORTS:
            compare(transport, server, bare, transport, [dialogues(town, DIALOGUES, seed) for seed in seeds])
        compare("typed, http", server, bare, "http", [typed(town, TYPED_DIALOGUES, seed) for seed in seeds])
        long_calls(server)


if __name__ == "__main__":
    main(sys.argv[1:])
