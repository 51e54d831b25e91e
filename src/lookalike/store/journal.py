"""Note which contents are being decoded, so that the next run knows whom to blame for a crash."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from lookalike.store.database import Database

_HASH_BYTES = 32


class Journal:
    """A file of hashes, each written once before its decoding and once after.

    Attributes:
        suspects: Hashes that a run which has since died began to decode and never finished.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        folder = database.private_folder("running")
        self.suspects: set[bytes] = set()
        self._path = folder / f"{secrets.token_hex(8)}.log"
        self._lock = FileLock(self._path.with_suffix(".lock"), mode=0o600)
        with database.explained():
            self._lock.acquire()
            self._path.touch(mode=0o600)
            self._stream = self._path.open("ab", buffering=0)
            for path in set(folder.glob("*.log")) - {self._path}:
                lock = FileLock(path.with_suffix(".lock"), mode=0o600)
                with suppress(Timeout, FileNotFoundError):
                    with lock.acquire(blocking=False):
                        self._inherit(path.read_bytes())
                        path.unlink()
                    path.with_suffix(".lock").unlink()

    @contextmanager
    def decoding(self, hash: bytes) -> Iterator[None]:
        self._write(hash)
        try:
            yield
        finally:
            self._write(hash)

    def close(self) -> None:
        self._stream.close()
        self._path.unlink(missing_ok=True)
        self._lock.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()

    def _inherit(self, log: bytes) -> None:
        unfinished: set[bytes] = set()
        for start in range(0, len(log) - _HASH_BYTES + 1, _HASH_BYTES):
            unfinished ^= {log[start : start + _HASH_BYTES]}
        self._write(b"".join(unfinished - self.suspects))
        self.suspects |= unfinished

    def _write(self, data: bytes) -> None:
        with self._database.explained():
            self._stream.write(data)
