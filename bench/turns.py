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

import uvloop

from bench.callers import TRANSPORTS, over_websocket, p99_ms, speak
from bench.services import Postgres, Server, Service, free_port, seeded
from bench.workloads import Dialogue, dialogues
from db.demo import demo_town

CALLERS = 64
ROUNDS = 5
DIALOGUES = 640  # in each round


def floor(folder: Path) -> Service:
    port, root = free_port(), str(Path(__file__).parents[1])
    return Service([sys.executable, "-m", "bench.floor", str(port)], folder, port, {"PYTHONPATH": root})


def cpu_per_turn(service: Service, transport: str, calls: list[Dialogue]) -> float:
    """In microseconds. It includes making each dialogue's session and socket."""
    before = service.cpu_seconds()
    turns = len(uvloop.run(speak(service.port, transport, calls, CALLERS)))
    return 1e6 * (service.cpu_seconds() - before) / turns


def compare(server: Server, bare: Service, transport: str) -> None:
    """Rounds alternate, so that both feel the same noise. The first only warms up."""
    rounds = [dialogues(demo_town(), DIALOGUES, seed) for seed in range(ROUNDS + 1)]
    costs = [[cpu_per_turn(each, transport, calls) for each in (server, bare)] for calls in rounds][1:]
    ours, floors = (statistics.median(column) for column in zip(*costs, strict=True))
    ratio = statistics.median(ours / floors for ours, floors in costs)
    alone = p99_ms(uvloop.run(speak(server.port, transport, rounds[0][:250], 1)))
    print(f"{transport}: {ours:.0f} µs a turn, floor {floors:.0f} µs, ratio {ratio:.2f}")
    print(f"{transport}: one caller's p99 {alone:.1f} ms")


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
        for transport in TRANSPORTS:
            compare(server, bare, transport)
        long_calls(server)


if __name__ == "__main__":
    main(sys.argv[1:])
