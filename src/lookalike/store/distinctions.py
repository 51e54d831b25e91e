"""The table of files that the user says are not duplicates."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lookalike.store.database import Database


class MarkedFile(NamedTuple):
    """One file of a mark, as it was when it was marked.

    Attributes:
        path: Where it was. Only this tells identical files apart.
        hash: Of its bytes.
        look: A hash of its preview, which a change of tags leaves alone. Empty if not yet known.
        is_other: True for the files that the rest were set apart from, but not from one another.
    """

    path: str
    hash: bytes
    look: bytes
    is_other: bool = False


class MarkTable:
    """Marks by number. Each is a few files."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[int, list[MarkedFile]]:
        """Every mark, the oldest first."""
        marks: dict[int, list[MarkedFile]] = {}
        for number, path, hash, look, is_other in self._database.run(
            "SELECT mark, path, hash, look, is_other FROM distinct_files ORDER BY mark, rowid"
        ):
            file = MarkedFile(os.fsdecode(path), hash, look, bool(is_other))
            marks.setdefault(number, []).append(file)
        return marks

    def add(self, files: Sequence[MarkedFile]) -> None:
        """Keep a new mark."""
        with self._database.transaction():
            [(number,)] = self._database.run(
                "SELECT coalesce(max(mark), 0) + 1 FROM distinct_files"
            )
            self._insert(number, files)

    def replace(self, marks: Mapping[int, Sequence[MarkedFile]]) -> None:
        """Give marks other files. One that is given none is gone."""
        if not marks:
            return
        with self._database.transaction():
            for number, files in marks.items():
                self._database.run("DELETE FROM distinct_files WHERE mark = ?", number)
                self._insert(number, files)

    def _insert(self, number: int, files: Iterable[MarkedFile]) -> None:
        self._database.run_many(
            "INSERT INTO distinct_files VALUES (?, ?, ?, ?, ?)",
            [(number, os.fsencode(path), *rest) for path, *rest in files],
        )
