"""Which file holds which content."""

import json
import os
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lookalike.errors import StoreError
from lookalike.pictures.walk import Stamp
from lookalike.store.database import Database
from lookalike.store.folders import Folder, path_range
from lookalike.store.results import Description, Results


class Known(NamedTuple):
    stamp: Stamp
    hash: bytes | None
    """Set only where the content lacks some of the wanted results."""
    problem: str | None
    reader: str | None


class Outcome(NamedTuple):
    """What became of one file: a hash, perhaps with new results, or a problem."""

    path: str
    stamp: Stamp
    hash: bytes | None = None
    description: Description | None = None
    problem: str | None = None
    reader: str | None = None


class File(NamedTuple):
    path: str
    content: int
    hash: bytes
    size: int
    modified: int
    width: int
    height: int
    format: str
    transparent: bool
    pixel_hash: bytes


_IN = "IN (SELECT value FROM json_each(?))"
_SELECT_FILES = (
    "SELECT path, content, hash, size, modified, width, height, format, transparent, pixel_hash"
    " FROM files JOIN contents ON contents.id = content"
)


class Files:
    def __init__(self, database: Database) -> None:
        self._database, self._results = database, Results(database)

    def known(self, folder: Folder, fingerprints: Collection[str]) -> dict[str, Known]:
        found = self._database.run(
            f"SELECT path, size, modified, changed, iif(recipe {_IN}, NULL, hash), problem, reader"
            " FROM files LEFT JOIN contents ON contents.id = content WHERE +folder = ?"
            " AND path > ? AND path < ?",
            self._results.recipes_with(fingerprints),
            folder.id,
            *path_range(folder.path),
        )
        return {os.fsdecode(row[0]): Known(Stamp._make(row[1:4]), *row[4:]) for row in found}

    def hash_elsewhere(self, path: str, stamp: Stamp | None) -> bytes | None:
        """The hash that any indexed folder has for this path, and this stamp if one is given."""
        found = self._database.run(
            "SELECT hash, size, modified, changed FROM files JOIN contents ON contents.id = content"
            " WHERE path = ?",
            os.fsencode(path),
        )
        return next((row[0] for row in found if stamp in (None, row[1:])), None)

    def any_below(self, folder: str) -> bool:
        return bool(
            self._database.run(
                "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1", *path_range(folder)
            )
        )

    def holding(self, folders: Sequence[Folder], contents: Sequence[int]) -> list[File]:
        return self._select(folders, f"AND content {_IN} ORDER BY path", json.dumps(contents))

    def all(self, folders: Sequence[Folder], fingerprints: Collection[str]) -> list[File]:
        recipes = self._results.recipes_with(fingerprints)
        return self._select(folders, f"AND recipe {_IN} ORDER BY path", recipes)

    def count(self, folders: Sequence[Folder], fingerprints: Collection[str] | None = None) -> int:
        """How many files were read; or, given fingerprints, how many have all those results."""
        run, ids = self._database.run, json.dumps([folder.id for folder in folders])
        if fingerprints is None:
            [(count,)] = run(f"SELECT count(content) FROM files WHERE folder {_IN}", ids)
        else:
            [(count,)] = run(
                "SELECT count(*) FROM files JOIN contents ON contents.id = content"
                f" WHERE folder {_IN} AND recipe {_IN}",
                ids,
                self._results.recipes_with(fingerprints),
            )
        return int(count)

    def problems(self, folder: Folder) -> dict[str, str]:
        found = self._database.run(
            "SELECT path, problem FROM files INDEXED BY files_by_content"
            " WHERE content IS NULL AND folder = ?",
            folder.id,
        )
        return {os.fsdecode(path): problem for path, problem in found}

    def contents(self, folder: Folder, fingerprints: Collection[str], after: int = -1) -> list[int]:
        """The fully described contents of the files committed after a revision."""
        found = self._database.run(
            "SELECT content FROM files JOIN contents ON contents.id = content"
            f" WHERE folder = ? AND revision > ? AND recipe {_IN}",
            folder.id,
            after,
            self._results.recipes_with(fingerprints),
        )
        return [content for (content,) in found]

    def commit(self, folder: Folder, outcomes: Sequence[Outcome], gone: Sequence[str] = ()) -> None:
        """Record outcomes and removals, all or none."""
        if not outcomes and not gone:
            return
        run = self._database.run
        with self._database.transaction():
            bumped = run(
                "UPDATE folders SET revision = revision + 1 WHERE id = ? RETURNING revision",
                folder.id,
            )
            if not bumped:
                raise StoreError(f"{folder.path} was forgotten while it was being indexed")
            for outcome in outcomes:
                if outcome.hash and outcome.description:
                    self._announce(self._results.add(outcome.hash, outcome.description))
            for path in gone:
                self._drop(folder, path, None)
            for outcome in outcomes:
                self._record(folder, outcome)

    def _record(self, folder: Folder, outcome: Outcome) -> None:
        content = self._results.content_of(outcome.hash) if outcome.hash else None
        self._drop(folder, outcome.path, content)
        if content or outcome.problem:
            self._database.run(
                "INSERT INTO files SELECT ?, id, ?, ?, ?, ?, ?, ?, revision"
                " FROM folders WHERE id = ?",
                os.fsencode(outcome.path),
                *outcome.stamp,
                content,
                outcome.problem and outcome.problem.encode(errors="replace").decode(),
                outcome.reader,
                folder.id,
            )

    def _drop(self, folder: Folder, path: str, successor: int | None) -> None:
        run = self._database.run
        dropped = run(
            "DELETE FROM files WHERE path = ? AND folder = ? RETURNING content",
            os.fsencode(path),
            folder.id,
        )
        if dropped and dropped[0][0] not in (None, successor):
            run("INSERT OR REPLACE INTO orphans VALUES (?, ?)", dropped[0][0], time.time())
            run("UPDATE folders SET removals = removals + 1 WHERE id = ?", folder.id)

    def _announce(self, content: int) -> None:
        """Files that already hold a content may have become complete through its new results."""
        run = self._database.run
        holders = "SELECT folder FROM files WHERE content = ?"
        if run(
            f"UPDATE folders SET revision = revision + 1 WHERE id IN ({holders}) RETURNING 1",
            content,
        ):
            run(
                "UPDATE files SET revision = (SELECT revision FROM folders WHERE id = folder)"
                " WHERE content = ?",
                content,
            )

    def _select(self, folders: Sequence[Folder], clause: str, parameter: str) -> list[File]:
        ids = json.dumps([folder.id for folder in folders])
        found = self._database.run(f"{_SELECT_FILES} WHERE +folder {_IN} {clause}", ids, parameter)
        return [File(os.fsdecode(path), *rest) for path, *rest in found]
