"""Wall time of whole commands, as a user runs them: `python -m bench.commands [DSTC2_CORPUS]`."""

import subprocess
import sys
import tempfile
import time

from bench.services import BUDS

QUICK = ["--help", "import --demo --db town.db", "simulate --dialogues 1000"]
SLOW = ["train tracker --simulate 2000 --out tracker.json", "train policy --system buds-gp --out gp.json"]


def main(corpus: list[str]) -> None:
    on_corpus = [["evaluate", path, "--split", "dev", "--no-items"] for path in corpus]
    with tempfile.TemporaryDirectory() as folder:
        for arguments in (*map(str.split, QUICK + SLOW), *on_corpus):
            seconds = []
            for _ in range(3 if " ".join(arguments) in QUICK else 1):
                began = time.monotonic()
                subprocess.run([BUDS, *arguments], cwd=folder, check=True, capture_output=True)
                seconds.append(time.monotonic() - began)
            print(f"buds {' '.join(arguments)}: {sorted(seconds)[len(seconds) // 2]:.2f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
