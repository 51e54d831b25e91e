"""One SQLite file, shared safely by threads and processes."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from lookalike.errors import StoreError
from lookalike.store.schema import APPLICATION_ID, MIGRATIONS

_LEAST_SQLITE = (3, 34)  # As in Debian 11 and RHEL 9. It brought the search by trigrams.


def store_folder() -> Path:
    """Give the folder of the store: `LOOKALIKE_HOME`, else the system's place for a user's data."""
    home = os.environ.get("LOOKALIKE_HOME") or platformdirs.user_data_path("lookalike")
    return Path(home).expanduser().absolute()


class Database:
    """The store's SQLite file. Opening it creates or migrates it.

    Attributes:
        home: The store's folder.
        path: The file.

    Raises:
        StoreError: If it is damaged, out of reach or from a newer release.
    """

    def __init__(self, home: Path | None = None) -> None:
        if sqlite3.sqlite_version_info < _LEAST_SQLITE:
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and the store needs "
                f"{'.'.join(map(str, _LEAST_SQLITE))}; use a Python from python.org, uv or conda"
            )
        self.home = home or store_folder()
        self.path = self.home / "store.sqlite"
        self._lock = threading.RLock()
        # Before SQLite 3.51.3, two connections that write and checkpoint at once can corrupt it.
        self._writer = FileLock(self.home / "store.lock", mode=0o600, thread_local=False)
        with self.explained():
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():  # Closing any handle on it would drop SQLite's own locks.
                self.path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                self.path, timeout=60, isolation_level=None, check_same_thread=False
            )
            weakref.finalize(self, self._connection.close)
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            self.run(f"PRAGMA {pragma}")
        if self._version() < len(MIGRATIONS):
            self._migrate()

    def run(self, statement: str, *parameters: object) -> list[Any]:
        """Run one statement, and give all its rows."""
        with self._lock, self.explained():
            return self._connection.execute(statement, parameters).fetchall()

    def columns(self, names: Sequence[str], source: str, *parameters: object) -> list[str]:
        """Whole columns, each as one text with commas. That spares Python a tuple for each row."""
        joined = ", ".join(f"coalesce(group_concat({name}), '')" for name in names)
        return list(self.run(f"SELECT {joined} FROM {source}", *parameters)[0])

    def insert(self, statement: str, *parameters: object) -> int:
        """Insert one row, and give its id."""
        with self._lock, self.explained():
            return self._connection.execute(statement, parameters).lastrowid or 0

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of parameters."""
        with self._lock, self.explained():
            self._connection.executemany(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All writes go through here."""
        with self._lock, self.explained(), self._writer:
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def scrub(self) -> None:
        """Give free pages back, and leave no deleted bytes in the log."""
        with self._lock, self.explained(), self._writer:
            self._connection.executescript("PRAGMA incremental_vacuum;")
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def private_folder(self, name: str) -> Path:
        """A folder in the store that only its owner can read."""
        with self.explained():
            (self.home / name).mkdir(mode=0o700, exist_ok=True)
        return self.home / name

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a failure of the disk or the database into advice."""
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._damaged(str(error)) from error
            if not isinstance(error, OSError | sqlite3.OperationalError):
                raise
            raise StoreError(
                f"cannot use the store in {self.home} ({error}). Free some space, or set "
                "LOOKALIKE_HOME to a folder that you can write to; committed work is kept"
            ) from error

    def _damaged(self, detail: str) -> StoreError:
        return StoreError(
            f"the store {self.path} is damaged ({detail}). Restore it from a backup, or move "
            f"{self.home} aside and index again; your pictures are untouched"
        )

    def _version(self) -> int:
        [(version, owner, tables)] = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        )
        if version > len(MIGRATIONS):
            raise StoreError(
                f"the store {self.path} is from a newer Lookalike (schema {version}); upgrade "
                "Lookalike, or set LOOKALIKE_HOME to another folder"
            )
        if tables and owner != APPLICATION_ID:
            raise self._damaged("it is another program's database")
        return int(version)

    def _migrate(self) -> None:
        with self.explained(), self._writer:
            self.run("PRAGMA auto_vacuum = INCREMENTAL")
            self.run("PRAGMA journal_mode = WAL")
            with self.transaction():
                for step in MIGRATIONS[self._version() :]:
                    for statement in step:
                        self.run(statement)
                self.run(f"PRAGMA application_id = {APPLICATION_ID}")
                self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")
