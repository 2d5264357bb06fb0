"""CPU per turn through each interface, varying one thing at a time: `python -m bench.matrix`."""

import gc
import json
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from bench.callers import TRANSPORTS
from bench.services import Postgres, Server, Service, postgres_programs, seeded
from bench.turns import cpu_per_turn, floor
from bench.workloads import Dialogue, Workload, dialogues, in_words, simulated
from buds import Conversation, open_guide
from policy.systems import DEFAULT, NAMES

ROUNDS = 3
DIALOGUES = 128  # in each round
WORDED_DIALOGUES = 64
FLOOR_DIALOGUES = 384  # CPU time is counted in steps of 10 ms, so the floor needs a longer round


def measure(
    name: str,
    bare: Service,
    db: str,
    policy: str = DEFAULT,
    workload: Workload = dialogues,
    count: int = DIALOGUES,
) -> None:
    """Each round has new dialogues, and the first only warms up."""
    guide = open_guide(db, policy)
    rounds = [workload(guide.town, count, seed) for seed in range(2 * ROUNDS + 2)]
    cells, repeats = [], FLOOR_DIALOGUES // count
    with Server(bare.folder, "--db", db, "--policy", policy) as server:
        for at, transport in enumerate(TRANSPORTS):
            costs = [
                (cpu_per_turn(server, transport, calls), cpu_per_turn(bare, transport, calls * repeats))
                for calls in rounds[at::2]
            ]
            ratio = statistics.median(ours / floors for ours, floors in costs[1:])
            cells.append(f"{statistics.median(ours for ours, _ in costs[1:]):.0f} ({ratio:.1f}×)")
    gc.freeze()

    def in_python(calls: list[Dialogue]) -> float:
        turns, began = [list(map(json.loads, call)) for call in calls], time.process_time()
        for call in turns:
            conversation = Conversation(guide)
            for turn in call:
                conversation.say(**turn)
        return 1e6 * (time.process_time() - began) / sum(map(len, turns))

    print(
        f"| {name} | {' | '.join(cells)} | {statistics.median(map(in_python, rounds[:ROUNDS])):.0f} |",
        flush=True,
    )


def main() -> None:
    print("| µs of CPU a turn (ratio to the floor) | Websocket | HTTP | Python |\n|---|---|---|---|")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bare, bundled = stack.enter_context(floor(folder)), seeded(folder / "buds.db")
        measure("5 hypotheses, `default`, SQLite, bundled town", bare, bundled)
        measure("input: the simulated user's lists", bare, bundled, workload=simulated)
        for field in ("text", "asr", "confusion_network"):
            measure(f"input: `{field}`", bare, bundled, workload=in_words(field), count=WORDED_DIALOGUES)
        for policy in NAMES:
            if policy != DEFAULT:
                measure(f"policy: `{policy}`", bare, bundled, policy)
        if postgres_programs():
            measure("PostgreSQL", bare, seeded(stack.enter_context(Postgres()).new_database()))


if __name__ == "__main__":
    main()
