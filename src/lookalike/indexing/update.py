"""Bring the store up to date with some folders, committing every few seconds."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from itertools import islice

import cv2

from lookalike.indexing.changes import find_changes
from lookalike.indexing.describing import Recipe
from lookalike.indexing.reading import Reader
from lookalike.indexing.report import Report
from lookalike.indexing.workers import Workers
from lookalike.pictures.walk import Stamp, walk
from lookalike.store.database import Database
from lookalike.store.files import Files, Known, Outcome
from lookalike.store.folders import Folder, Folders, Scope
from lookalike.store.forgetting import expire_orphans

COMMIT_SECONDS = 2.0
_TICK_SECONDS = 0.03

Progress = Callable[[int, int], None]
"""Called with the files done and the files to do. An exception from it stops the run cleanly."""


def update(
    database: Database,
    scopes: Sequence[Scope],
    recipe: Recipe,
    start_workers: Callable[[], Workers],
    progress: Progress,
) -> Report:
    """`start_workers` is called only if there is something to read."""
    files, report, plans = Files(database), Report(), []
    for scope in scopes:
        folder = scope.folder
        listing = walk(folder.path, folder.exclude, folder.anchors, below=scope.path)
        known = files.known(scope, recipe.fingerprints)
        changes = find_changes(listing, known)
        # A subfolder with nothing in it may be a drive that is not mounted. Its parent will tell.
        gone = changes.gone if listing.files or not scope.is_subfolder else []
        files.commit(folder, [], gone)
        Folders(database).note_walk(scope, listing.anchors, listing.problems)
        report.removed += sum(not known[path].problem for path in gone)
        report.skipped += listing.problems.items()
        plans.append((folder, known, changes.to_read))
    done, total = 0, sum(len(to_read) for _, _, to_read in plans)
    if total:
        progress(0, total)
        with ExitStack() as stack:
            # The threads fill the cores already; OpenCV's own would only get in their way.
            stack.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
            workers = stack.enter_context(closing(start_workers()))
            reader = Reader(database, recipe, workers)
            for folder, known, to_read in plans:
                batch = _Batch(files, folder, known, reader, report)
                with closing(batch), closing(_read(reader, to_read, workers.capacity)) as outcomes:
                    for finished in outcomes:
                        batch.add(finished)
                        progress(done := done + len(finished), total)
    for scope in scopes:
        report.skipped += files.problems(scope).items()
    report.skipped.sort()
    expire_orphans(database)
    return report


def _read(
    reader: Reader, files: Sequence[tuple[str, Stamp]], threads: int
) -> Generator[list[Outcome], None, None]:
    """The outcomes of each tick, with a bounded number of files under way."""
    pool, waiting = ThreadPoolExecutor(threads), iter(files)
    running: set[Future[Outcome]] = set()
    try:
        while True:
            more = islice(waiting, 8 * threads - len(running))
            running |= {pool.submit(reader.read, *file) for file in more}
            if not running:
                return
            finished, running = wait(running, _TICK_SECONDS)
            yield [future.result() for future in finished]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Batch:
    """Outcomes on their way into the store. Closing it commits the rest, also after Ctrl-C."""

    def __init__(
        self,
        files: Files,
        folder: Folder,
        known: Mapping[str, Known],
        reader: Reader,
        report: Report,
    ) -> None:
        self._files, self._folder, self._known = files, folder, known
        self._reader, self._report = reader, report
        self._outcomes: list[Outcome] = []
        self._due = time.monotonic() + COMMIT_SECONDS

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes += outcomes
        if time.monotonic() >= self._due:
            self.close()

    def close(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        self._files.commit(self._folder, outcomes)
        self._due = time.monotonic() + COMMIT_SECONDS
        for outcome in outcomes:
            was_indexed = outcome.path in self._known and not self._known[outcome.path].problem
            self._report.added += bool(outcome.hash) and not was_indexed
            self._report.changed += bool(outcome.hash) and was_indexed
            self._report.removed += not outcome.hash and was_indexed
            if outcome.hash and self._reader.release(outcome.hash):
                self._report.described += outcome.description is not None
