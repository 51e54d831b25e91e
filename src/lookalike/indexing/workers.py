"""Where pictures are described: the contract, and this machine's threads."""

from collections.abc import Collection
from threading import Semaphore
from typing import Protocol

import numpy as np

from lookalike.cores import usable_cores
from lookalike.encoders.batching import BATCH
from lookalike.indexing.describing import Recipe
from lookalike.indexing.guard import PatientDecoder, decode_apart
from lookalike.store.journal import Journal
from lookalike.store.results import Description


class Workers(Protocol):
    capacity: int
    """How many calls of `describe` to keep going at once."""

    def describe(self, path: str, hash: bytes, wanted: Collection[str]) -> Description: ...

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, recipe: Recipe, journal: Journal, threads: int | None) -> None:
        self._recipe, self._journal = recipe, journal
        # The spare thread fills the gaps in which others wait for a disk or the interpreter.
        busy = usable_cores() + 1
        self.capacity = threads or busy * (BATCH if recipe.encoder else 1)
        # A file's time to decode must not start while it only waits for its turn.
        self._decoder, self._turns = PatientDecoder(threads or busy), Semaphore(threads or busy)
        # Once it has freed a block this large, glibc stops handing each picture's scratch memory
        # back to the system, which costs a quarter of the time.
        np.empty(30 * 1024**2, np.uint8)

    def describe(self, path: str, hash: bytes, wanted: Collection[str]) -> Description:
        if hash in self._journal.suspects:
            return self._recipe.describe(decode_apart(path), wanted)
        with self._turns, self._journal.decoding(hash):
            picture = self._decoder.decode(path)
        return self._recipe.describe(picture, wanted)

    def close(self) -> None:
        self._decoder.close()
        self._journal.close()
