"""python -m bench.faults [--quick | --scale X] [CHECK...]

Everything runs on loopback, against servers that the suite starts and stops itself.
"""

import argparse
import resource
import sys
import tempfile
import traceback
from pathlib import Path

from bench.faults import crowds, fuzzing, greed, kills, limits, outages, sound
from bench.services import CannotRunError

CHECKS = [
    *(kills.kill_sqlite, kills.kill_replicas, kills.shutdown),
    *(
        outages.sqlite_outages,
        outages.postgres_outages,
        outages.full_disks,
        outages.full_of_calls,
        outages.pgbouncer,
    ),
    *(crowds.open_sockets, crowds.rude_clients, crowds.abandoned_sessions, greed.greedy_client),
    *(limits.large_messages, limits.over_the_limits),
    *(fuzzing.openapi, fuzzing.notation, fuzzing.frames, fuzzing.phone_calls, fuzzing.model_files),
    *(sound.recordings, sound.spoken_replies, sound.live_calls),
]


def main() -> int:
    by_name = {check.__name__: check for check in CHECKS}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"any of {', '.join(by_name)}")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each count")
    parser.add_argument("--quick", dest="scale", action="store_const", const=0.05, help="a scale of 0.05")
    options = parser.parse_args()
    if unknown := set(options.checks) - by_name.keys():
        parser.error(f"there is no check {unknown.pop()}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    failures = 0
    for name in options.checks or by_name:
        with tempfile.TemporaryDirectory(prefix="buds-faults-") as folder:
            try:
                print(f"ok {name}: {by_name[name](Path(folder), options.scale)}", flush=True)
            except CannotRunError as reason:
                print(f"skipped {name}: {reason}", flush=True)
            except Exception:
                failures += 1
                print(f"FAILED {name}: {traceback.format_exc()}", flush=True)
    return failures


sys.exit(main())
