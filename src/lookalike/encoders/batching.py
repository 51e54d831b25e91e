"""Run the inputs of several threads as one batch, so that the weights are read once for all."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from lookalike.arrays import Array, Floats

BATCH = 3
"""Larger batches no longer fit the processor's cache."""


class Batcher:
    """At most `slots` batches run at once. An input waits only while all of them are busy."""

    def __init__(self, run: Callable[[Array], Floats], slots: int) -> None:
        self._run, self._free = run, slots
        self._waiting: dict[Future[Floats], Array] = {}
        self._changed = threading.Condition()

    def __call__(self, values: Array) -> Floats:
        """The output for one input, which may have run in another thread's batch."""
        mine: Future[Floats] = Future()
        if batch := self._lead(mine, values):
            try:
                vectors = self._run(np.stack(list(batch.values())))
                for future, vector in zip(batch, vectors, strict=True):
                    future.set_result(vector)
            except BaseException as error:
                for future in batch:
                    future.set_exception(error)
            finally:
                with self._changed:
                    self._free += 1
                    self._changed.notify_all()
        return mine.result()

    def _lead(self, mine: Future[Floats], values: Array) -> dict[Future[Floats], Array]:
        """The batch for this thread to run; none if another has taken its input along."""
        with self._changed:
            self._waiting[mine] = values
            self._changed.wait_for(lambda: self._free or mine not in self._waiting)
            if self._waiting.pop(mine, None) is None:
                return {}
            self._free -= 1
            self._changed.notify_all()
            others = list(self._waiting)[: BATCH - 1]
            return {mine: values} | {future: self._waiting.pop(future) for future in others}
