"""Where pictures are described: the contract, and this machine's threads."""

import os
from collections.abc import Collection
from typing import Protocol

from lookalike.indexing.describing import Recipe
from lookalike.indexing.guard import decode_apart, decode_patiently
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
        self.capacity = threads or usable_cores()

    def describe(self, path: str, hash: bytes, wanted: Collection[str]) -> Description:
        if hash in self._journal.suspects:
            return self._recipe.describe(decode_apart(path), wanted)
        with self._journal.decoding(hash):
            picture = decode_patiently(path)
        return self._recipe.describe(picture, wanted)

    def close(self) -> None:
        self._journal.close()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
