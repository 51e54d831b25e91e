"""Keep a served collection up to date in the background."""

import logging
import threading
import time

from lookalike import Collection

_LEAST_PAUSE_SECONDS = 2.0

log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


class Watcher:
    """Attributes:
    indexing: Files done and to do, while there are any; (0, 0) during the first walk.
    error: Why the last update failed, if it did.
    """

    def __init__(self, collection: Collection, threads: int | None) -> None:
        self.indexing: tuple[int, int] | None = None
        self.error: str | None = None
        self._collection, self._threads = collection, threads
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self.indexing = (0, 0)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(5)

    def _watch(self) -> None:
        """Walks work on every drive, and change notices do not. They get a tenth of the time."""
        pause = 0.0
        while not self._stopping.wait(pause):
            start, pause = time.monotonic(), _LEAST_PAUSE_SECONDS
            try:
                report = self._collection.update(threads=self._threads, progress=self._progress)
                self.error = None
                if not report.added and not report.changed:
                    pause = max(pause, 10 * (time.monotonic() - start))
            except _Stopped:
                return
            except Exception as error:
                if self.error != str(error):
                    log.error("Indexing failed: %s", error)
                self.error, pause = str(error), 15 * pause
            self.indexing = None

    def _progress(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self.indexing = done, total
