"""Keep a served collection up to date in the background."""

import logging
import threading
import time

from lookalike import Collection

_LEAST_PAUSE_SECONDS = 2.0
_PAUSE_AFTER_FAILURE_SECONDS = 30.0
_STOPPING_SECONDS = 5.0
_WALKING_SHARE = 0.1
"""Of the time, while nothing changes."""

log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


class Watcher:
    """Updates a collection again and again, on a thread of its own.

    Attributes:
        indexing: Files done and to do, while there are any; (0, 0) during the first walk.
        step: What those files are counted for: `model`, or the name of a pass.
        error: Why the last update failed, if it did.
    """

    def __init__(self, collection: Collection, threads: int | None) -> None:
        self.indexing: tuple[int, int] | None = None
        self.step: str | None = None
        self.error: str | None = None
        self._collection, self._threads = collection, threads
        self._is_stopping = False
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    @property
    def is_watching(self) -> bool:
        """Whether it has been started."""
        return self._thread.is_alive()

    def start(self) -> None:
        """Begin with an update."""
        self.indexing = (0, 0)
        self._thread.start()

    def wake(self) -> None:
        """Cut the pause short, since files have changed."""
        self._woken.set()

    def stop(self) -> None:
        """End the update that is under way. What it has done is kept."""
        self._is_stopping = True
        self.wake()
        if self.is_watching:
            self._thread.join(_STOPPING_SECONDS)

    def _watch(self) -> None:
        while not self._is_stopping:
            self._woken.clear()
            pause = self._update()
            self.indexing = self.step = None
            self._woken.wait(pause)

    def _update(self) -> float:
        """Gives the seconds to wait. Walks work on every drive, and change notices do not."""
        start = time.monotonic()
        try:
            report = self._collection.update(
                threads=self._threads, progress=self._progress, on_pass=self._begin
            )
        except _Stopped:
            return 0
        except Exception as error:
            if self.error != str(error):
                log.error("Indexing failed: %s", error)
            self.error = str(error)
            return _PAUSE_AFTER_FAILURE_SECONDS
        self.error = None
        if self.step or report.added or report.changed:
            return _LEAST_PAUSE_SECONDS
        return max(_LEAST_PAUSE_SECONDS, (time.monotonic() - start) / _WALKING_SHARE)

    def _begin(self, step: str) -> None:
        self.step, self.indexing = step, (0, 0)

    def _progress(self, done: int, total: int) -> None:
        if self._is_stopping:
            raise _Stopped
        self.indexing = done, total
