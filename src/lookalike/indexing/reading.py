"""Bring one file as far as an outcome: hash it, and describe what the store lacks for that hash."""

import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future

from lookalike.errors import UnreadablePicture
from lookalike.indexing.describing import Recipe
from lookalike.indexing.workers import Workers
from lookalike.pictures.decode import open_file
from lookalike.pictures.formats import installed_extras
from lookalike.pictures.picture import DECODER_VERSION
from lookalike.pictures.walk import Stamp
from lookalike.store.database import Database
from lookalike.store.files import Files, Outcome
from lookalike.store.results import Description, Results


def reader_version() -> str:
    """A file that failed is tried again when this changes."""
    return "+".join([str(DECODER_VERSION), *installed_extras()])


def file_hash(path: str | os.PathLike[str]) -> bytes:
    with open_file(path) as stream:
        return hashlib.file_digest(stream, "sha256").digest()


class Reader:
    """Shared by the threads of one run. Files with the same bytes wait for one description."""

    def __init__(self, database: Database, recipe: Recipe, workers: Workers) -> None:
        self._files, self._results = Files(database), Results(database)
        self._recipe, self._workers = recipe, workers
        self._claims: dict[bytes, Future[Description | None]] = {}
        self._lock = threading.Lock()

    def read(self, path: str, stamp: Stamp) -> Outcome:
        try:
            hash = self._files.hash_elsewhere(path, stamp) or file_hash(path)
        except (UnreadablePicture, OSError) as error:
            return Outcome(path, stamp, problem=_reason(error))
        try:
            return Outcome(
                path, stamp, hash, self._once(hash, lambda: self._describe(path, stamp, hash))
            )
        except UnreadablePicture as error:
            lasting = reader_version() if _is_unchanged(path, stamp) else None
            return Outcome(path, stamp, problem=str(error), reader=lasting)
        except (OSError, MemoryError) as error:
            return Outcome(path, stamp, problem=_reason(error))

    def release(self, hash: bytes) -> bool:
        """Drop the claim on a hash once it is committed. True the first time."""
        with self._lock:
            return self._claims.pop(hash, None) is not None

    def _once(self, hash: bytes, describe: Callable[[], Description | None]) -> Description | None:
        mine: Future[Description | None] = Future()
        with self._lock:
            claim = self._claims.setdefault(hash, mine)
        if claim is not mine:
            # A failure may lie with the other file, not with the bytes that they share.
            return self._once(hash, describe) if claim.exception() else claim.result()
        try:
            mine.set_result(describe())
        except BaseException as error:
            self.release(hash)
            mine.set_exception(error)
        return mine.result()

    def _describe(self, path: str, stamp: Stamp, hash: bytes) -> Description | None:
        wanted = self._recipe.fingerprints - self._results.fingerprints_of(hash)
        description = self._workers.describe(path, hash, wanted) if wanted else None
        if not _is_unchanged(path, stamp):  # Else these results would be filed under a wrong hash.
            raise UnreadablePicture("it changed while it was being read")
        return description


def _is_unchanged(path: str, stamp: Stamp) -> bool:
    try:
        return Stamp.of(os.stat(path)) == stamp
    except OSError:
        return False


def _reason(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "there was not enough memory to decode it"
    return str(getattr(error, "strerror", None) or error).lower()
