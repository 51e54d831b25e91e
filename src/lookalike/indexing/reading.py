"""Bring files as far as outcomes: hash them, and describe what the store lacks for each hash."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from lookalike.errors import UnreadablePicture
from lookalike.indexing.batches import Described, describe_files
from lookalike.indexing.describing import Recipe
from lookalike.indexing.in_worker import Needs, OwnSheet
from lookalike.indexing.workers import Workers
from lookalike.pictures.formats import installed_extras
from lookalike.pictures.opening import open_file
from lookalike.pictures.picture import DECODER_VERSION
from lookalike.pictures.walk import Stamp
from lookalike.store.database import Database
from lookalike.store.description import FACTS
from lookalike.store.files import NO_PROBLEM, Files, Outcome
from lookalike.store.results import Results

BATCH_FILES = 12
"""The most pictures that an encoder or a user's descriptor gets at once."""

_BATCH_BYTES = 32 * 1024**2  # Large files are slow, and should not wait for one another.


def reader_version() -> str:
    """A file that failed is tried again when this changes."""
    return "+".join([str(DECODER_VERSION), *installed_extras()])


def file_hash(path: str | os.PathLike[str]) -> bytes:
    """The SHA-256 of a whole file, which its results are filed under."""
    with open_file(path) as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def is_unchanged(path: str, stamp: Stamp) -> bool:
    """Whether the file is there, and still has this stamp."""
    try:
        return Stamp.of(os.stat(path)) == stamp
    except OSError:
        return False


def why_unopened(path: str) -> str | None:
    """Why a file cannot be opened just now; None if it can."""
    try:
        open_file(path).close()
    except UnreadablePicture as error:
        return str(error)
    return None


def reason_for(error: Exception) -> str:
    """Why a file was skipped, in a few words."""
    if isinstance(error, MemoryError):
        return "there was not enough memory to decode it"
    return error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)


def in_batches(files: Sequence[tuple[str, Stamp]]) -> Iterator[Sequence[tuple[str, Stamp]]]:
    """Cut a list of files into the batches that are described together."""
    start, size = 0, 0
    for end, (_, stamp) in enumerate(files):
        if end > start and (end - start == BATCH_FILES or size + stamp.size > _BATCH_BYTES):
            yield files[start:end]
            start, size = end, 0
        size += stamp.size
    if files:
        yield files[start:]


class Reader:
    """Shared by the threads of one run. Files with the same bytes wait for one description."""

    def __init__(self, database: Database, recipe: Recipe, workers: Workers) -> None:
        self._files, self._results = Files(database), Results(database)
        self._wanted, self._workers = recipe.fingerprints | {FACTS}, workers
        self._claims: dict[bytes, Future[Outcome]] = {}
        self._lock = threading.Lock()

    def read(self, files: Sequence[tuple[str, Stamp]]) -> list[Outcome]:
        """One outcome for each file of a batch, in any order."""
        hashed = [self._hashed(path, stamp) for path, stamp in files]
        outcomes, waiting = [x for x in hashed if not x.hash], [x for x in hashed if x.hash]
        while waiting:
            mine, others = self._claim(waiting)
            outcomes += self._fulfil(mine)  # First, or two threads might wait for each other.
            waiting = []
            for file, claim in others:
                if (first := claim.result()).hash:
                    outcomes.append(first._replace(path=file.path, stamp=file.stamp))
                else:  # The failure may lie with the other file, not with the bytes.
                    waiting.append(file)
        return outcomes

    def release(self, hash: bytes) -> bool:
        """Drop the claim on a hash once it is committed. True the first time."""
        with self._lock:
            return self._claims.pop(hash, None) is not None

    def _hashed(self, path: str, stamp: Stamp) -> Outcome:
        try:
            hash = self._files.hash_elsewhere(path, stamp) or file_hash(path)
        except (UnreadablePicture, OSError) as error:
            return Outcome(path, stamp, problem=reason_for(error))
        if not is_unchanged(path, stamp):
            return _changed(path, stamp)
        return Outcome(path, stamp, hash)

    def _claim(
        self, files: Sequence[Outcome]
    ) -> tuple[list[tuple[Outcome, Future[Outcome]]], list[tuple[Outcome, Future[Outcome]]]]:
        """The files that this thread is to describe, and those that others have claimed."""
        mine, others = [], []
        with self._lock:
            for file in files:
                if file.hash in self._claims:
                    others.append((file, self._claims[file.hash]))
                else:
                    mine.append((file, self._claims.setdefault(file.hash, Future())))
        return mine, others

    def _fulfil(self, claims: Sequence[tuple[Outcome, Future[Outcome]]]) -> list[Outcome]:
        try:
            outcomes = self._describe([file for file, _ in claims])
        except BaseException as error:
            for _, claim in claims:
                claim.set_exception(error)
            raise
        for (file, claim), outcome in zip(claims, outcomes, strict=True):
            if not outcome.hash:
                self.release(file.hash)
            claim.set_result(outcome)
        return outcomes

    def _describe(self, files: Sequence[Outcome]) -> list[Outcome]:
        needs = {}
        for file in files:
            if (held := self._results.held(file.hash)) is None:
                needs[file.path] = Needs(self._wanted)
            elif lacking := self._wanted - held.current:
                needs[file.path] = Needs(lacking, held.decoder)
        described = dict(zip(needs, self._on_workers(needs), strict=True)) if needs else {}
        return [_outcome(x, described[x.path]) if x.path in needs else x for x in files]

    def _on_workers(self, needs: dict[str, Needs]) -> list[Described]:
        try:
            return self._workers.run(describe_files, list(needs), list(needs.values()))
        except (UnreadablePicture, OSError) as error:
            if len(needs) == 1:
                return [Described(None, OSError(reason_for(error)))]  # To be tried again.
        return [self._on_workers({path: needs[path]})[0] for path in needs]


def _outcome(file: Outcome, described: Described) -> Outcome:
    path, stamp, (description, error) = file.path, file.stamp, described
    if not is_unchanged(path, stamp):  # Else these results would be filed under a wrong hash.
        return _changed(path, stamp)
    if description or not error:
        return file._replace(description=description, problem=str(error) if error else None)
    if isinstance(error, UnreadablePicture) and why_unopened(path) is None:
        reason = NO_PROBLEM if isinstance(error, OwnSheet) else str(error)
        return Outcome(path, stamp, problem=reason, reader=reader_version())
    return Outcome(path, stamp, problem=reason_for(error))


def _changed(path: str, stamp: Stamp) -> Outcome:
    return Outcome(path, stamp, problem="it changed while it was being read")
