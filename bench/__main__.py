"""Every benchmark that needs no peer, one after another: `python -m bench [DSTC2_CORPUS]`."""

import subprocess
import sys
from pathlib import Path

CORPUS = [str(Path(path).resolve()) for path in sys.argv[1:]]
RUNS = [
    ["turns"],
    ["matrix"],
    ["sizes"],
    ["capacity"],
    ["decoding", *CORPUS],
    ["importing"],
    ["answers", "speed"],
    ["office"],
    ["simulation", "--train"],
    ["commands", *CORPUS],
    ["web_page"],
]

for module, *arguments in RUNS:
    print(f"\n## bench.{module}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"bench.{module}", *arguments], check=True)
