"""Benchmarks, and the real servers that they and the tests start."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does; spinning threads would count as CPU
