"""When to look for cyclic garbage.

A full collection stops every call, for half a second with 10,000 sockets open. Python would start one
whenever enough objects had aged, as timers always do. Here one runs only once memory in use has doubled.
"""

import ctypes
import gc
import sys
from contextlib import suppress

LEAST_GROWTH = 100_000  # blocks: about 10 MB
NEVER = 2**30


class Collector:
    def __init__(self) -> None:
        gc.set_threshold(5000, 2, NEVER)
        self._frozen = self._limit = 0

    def settle(self) -> None:
        """The code, the town and the models stay for good, and need no looking at."""
        gc.freeze()
        with suppress(AttributeError, TypeError):  # only glibc has it, and keeps what loading them has freed
            ctypes.CDLL(None).malloc_trim(0)
        self._frozen = sys.getallocatedblocks()
        self._limit = self._frozen + LEAST_GROWTH

    async def tidy(self) -> None:
        """Call this often, so that there are never many young objects to look at."""
        gc.collect(1)
        if sys.getallocatedblocks() > self._limit:
            gc.collect()
            blocks = sys.getallocatedblocks()
            self._limit = blocks + max(blocks - self._frozen, LEAST_GROWTH)
