"""Server CPU for a durable turn in a town of 100,000 venues, beside one of 300: `python -m bench.sizes`."""

import csv
import random
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from bench.importing import HEADER, made_up_rows
from bench.services import BUDS, Server
from bench.turns import ROUNDS, Run, side_by_side
from bench.workloads import Workload, dialogues, in_words, out_and_about
from db.venues import open_town

SIZES = (100_000, 300)
DIALOGUES = 256  # in each round


def made_up_hours(rng: random.Random) -> str:
    """One of about 10,000 timetables."""
    opens, closes = (
        f"{rng.randrange(*hours):02}:{rng.choice(['00', '30'])}" for hours in ((7, 13), (17, 24))
    )
    days = rng.choice(["Mo-Su", "Mo-Sa", "Mo-Fr", "Tu-Su", "We-Su"])
    return f"{days} {opens}-{closes}" + rng.choice(
        ["; PH off", *(f"; Su 12:00-{h}:00" for h in range(14, 24)), ""]
    )


def made_up_town(folder: Path, size: int) -> str:
    """The path of its database."""
    rng, sheet, db = random.Random(0), folder / f"{size}.csv", str(folder / f"{size}.db")
    with sheet.open("w", newline="", encoding="utf-8") as file:
        rows = ([*row, made_up_hours(rng)] for row in made_up_rows(size))
        csv.writer(file).writerows([[*HEADER, "Opening hours"], *rows])
    subprocess.run([BUDS, "import", str(sheet), "--db", db], check=True, capture_output=True)
    return db


def main() -> None:
    workloads: dict[str, Workload] = {
        "5 hypotheses": dialogues,
        "Nearest, open now and lists": out_and_about,
        "Typed": in_words("text"),
    }
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        databases = [made_up_town(folder, size) for size in SIZES]
        towns = {stack.enter_context(Server(folder, "--db", db)): open_town(db) for db in databases}
        print("| µs of CPU a websocket turn | 100,000 venues | 300 | Ratio |\n|---|---|---|---|")
        for name, workload in workloads.items():
            runs = [
                Run(server, [workload(town, DIALOGUES, seed) for seed in range(ROUNDS + 1)])
                for server, town in towns.items()
            ]
            large, small, ratio = side_by_side("websocket", *runs)
            print(f"| {name} | {large:.0f} | {small:.0f} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
