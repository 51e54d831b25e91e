"""Hand calls to worker processes, and hold those to limits of time and memory."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from lookalike.errors import UnreadablePicture
from lookalike.pictures.pool.group import ProcessGroup
from lookalike.pictures.pool.worker import Crashed, Worker

PATIENCE_SECONDS = 60.0
"""How long one call may run. The largest pictures that are allowed take about half of it."""

USUAL_MEMORY = 256 * 1024**2
"""For each worker. While all together hold more, only the largest goes on."""

MOST_MEMORY = 4 * 1024**3
"""For one worker: twice a 16-bit picture at the pixel limit."""

_LARGE_ARGUMENT = 8 * 1024**2  # Calls that carry more bytes than this take turns.
_TICK_SECONDS = 0.04
_IDLE_SECONDS = 30.0
_START_SECONDS = 300.0  # A virus scanner may first read every library.


class _Terms(NamedTuple):
    seconds: float
    cancelled: threading.Event


class _ThisThread(threading.local):
    cancelled = threading.Event()


class Pool:
    """Workers start when they are needed. All but one end when the pool falls idle.

    Args:
        size: The most workers at once.
    """

    def __init__(self, size: int) -> None:
        self._size, self._thread = size, _ThisThread()
        self._reset()

    def run[T](
        self,
        function: Callable[..., T],
        args: Sequence[object] = (),
        kwargs: Mapping[str, object] = {},
        seconds: float | None = None,
        cancelled: threading.Event | None = None,
    ) -> T:
        """`run_in_worker`, with control over when the call is given up.

        Args:
            function: What to call.
            args: Its arguments.
            kwargs: Its keyword arguments.
            seconds: How long it may run, instead of `PATIENCE_SECONDS`.
            cancelled: Once this is set, the call ends with `CancelledError`.
        """
        terms = _Terms(seconds or PATIENCE_SECONDS, cancelled or self._thread.cancelled)
        is_large = any(isinstance(x, bytes) and len(x) > _LARGE_ARGUMENT for x in args)
        with self._large_call if is_large else nullcontext(), self._turns:
            try:
                return self._attempt(function, args, kwargs, terms)
            except Crashed:
                # The cause may be an earlier file, or a signal from outside.
                return self._attempt(function, args, kwargs, terms)

    def cancel_on(self, event: threading.Event) -> None:
        """Let all further calls from this thread end with `CancelledError` once `event` is set."""
        self._thread.cancelled = event

    def start_one(self) -> None:
        """Start a worker, unless there is one."""
        with self._lock:
            if not self._idle and not self._busy:
                self._idle.append(Worker(self._group))

    def close(self) -> None:
        """End all workers. Later calls start new ones."""
        with self._lock:
            for worker in self._busy:
                worker.kill(CancelledError())
            while self._idle:
                self._idle.pop().close()
            self._group.close()

    def disown(self) -> None:
        """After a fork: leave the workers to the parent, and do not keep them alive."""
        for worker in [*self._idle, *self._busy]:
            worker.disown()
        self._group.disown()
        self._reset()

    def _reset(self) -> None:
        self._group = ProcessGroup()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Terms] = {}
        self._lock, self._large_call = threading.Lock(), threading.Lock()
        self._turns = threading.Semaphore(self._size)
        self._in_use = threading.Event()
        self._is_watched = False

    def _attempt[T](
        self,
        function: Callable[..., T],
        args: Sequence[object],
        kwargs: Mapping[str, object],
        terms: _Terms,
    ) -> T:
        if terms.cancelled.is_set():
            raise CancelledError
        with self._borrowed(terms) as worker:
            succeeded, outcome = worker.call(function, args, kwargs)
        if not succeeded:
            raise outcome
        result: T = outcome
        return result

    @contextmanager
    def _borrowed(self, terms: _Terms) -> Iterator[Worker]:
        with self._lock:
            while self._idle and not self._idle[-1].is_alive():
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker(self._group)
            worker.seconds, self._busy[worker] = 0.0, terms
            if not self._in_use.is_set():
                self._in_use.set()
            if not self._is_watched:
                threading.Thread(target=self._watch, name="lookalike-pool", daemon=True).start()
                self._is_watched = True
        answered = False
        try:
            yield worker
            answered = True
        finally:
            with self._lock:
                del self._busy[worker]
                worker.set_paused(False)
                is_bloated = worker.seconds > _TICK_SECONDS and worker.memory() > USUAL_MEMORY
                if answered and worker.is_alive() and not is_bloated:
                    self._idle.append(worker)
                else:
                    worker.close()

    def _watch(self) -> None:
        while True:
            was_used = self._in_use.wait(_IDLE_SECONDS)
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if self._busy:
                    self._limit_time()
                    self._limit_memory()
                elif was_used:
                    self._in_use.clear()
                else:
                    while len(self._idle) > 1:
                        self._idle.pop(0).close()
                    self._is_watched = False
                    return

    def _limit_time(self) -> None:
        """Ticks are counted, not the clock, which runs on while a laptop sleeps."""
        for worker, terms in self._busy.items():
            worker.seconds += 0 if worker.is_paused else _TICK_SECONDS
            limit = terms.seconds if worker.has_started else _START_SECONDS
            if terms.cancelled.is_set():
                worker.kill(CancelledError())
            elif worker.seconds > limit:
                worker.kill(UnreadablePicture(f"the decoder hung for {limit:g} seconds"))

    def _limit_memory(self) -> None:
        # A call that ends within a tick has had no time to take much.
        held = {worker: worker.memory() for worker in self._busy if worker.seconds > _TICK_SECONDS}
        if not held:
            return
        largest = max(held, key=held.__getitem__)
        if held[largest] > MOST_MEMORY:
            limit = f"{MOST_MEMORY // 1024**2:,} MiB"
            largest.kill(UnreadablePicture(f"decoding it takes over {limit} of memory"))
        is_tight = sum(held.values()) > USUAL_MEMORY * self._size
        for worker in held:
            worker.set_paused(is_tight and worker is not largest)
