"""Which file holds which content."""

import json
import os
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lookalike.errors import StoreError
from lookalike.pictures.walk import Stamp
from lookalike.store.database import Database
from lookalike.store.folders import Folder, Scope, path_range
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
    """An indexed file, with the facts of its content.

    Attributes:
        content: The id of its content, which all files with the same bytes share.
        modified: In nanoseconds since 1970.
        offline: Whether its folder is away. Only the catalogue sets this.
    """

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
    offline: bool = False


_IN = "IN (SELECT value FROM json_each(?))"
_JOINED = "files JOIN contents ON contents.id = content"
# A plus sign keeps SQLite from choosing the index of that column.
_BY_PATH = "+folder = ? AND path > ? AND path < ?"
_BY_FOLDER = "folder = ? AND +path > ? AND +path < ?"
_BY_OTHER = "+folder = ? AND +path > ? AND +path < ?"


class Files:
    """The table of files."""

    def __init__(self, database: Database) -> None:
        self._database, self._results = database, Results(database)

    def known(self, scope: Scope, fingerprints: Collection[str]) -> dict[str, Known]:
        """What is on record for each path, and whether it has those results, up to date."""
        found = self._database.run(
            f"SELECT path, size, modified, changed, iif(current_recipe {_IN}, NULL, hash), problem,"
            f" reader FROM files LEFT JOIN contents ON contents.id = content WHERE {_BY_PATH}",
            self._results.recipes_with(fingerprints),
            *_bounds(scope),
        )
        return {os.fsdecode(row[0]): Known(Stamp._make(row[1:4]), *row[4:]) for row in found}

    def hash_elsewhere(self, path: str, stamp: Stamp | None) -> bytes | None:
        """The hash that any indexed folder has for this path, and this stamp if one is given."""
        found = self._database.run(
            f"SELECT hash, size, modified, changed FROM {_JOINED} WHERE path = ?", os.fsencode(path)
        )
        return next((row[0] for row in found if stamp in (None, row[1:])), None)

    def any_below(self, folder: str) -> bool:
        """Whether any indexed folder has a file below this path."""
        return bool(
            self._database.run(
                "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1", *path_range(folder)
            )
        )

    def holding(self, scopes: Sequence[Scope], contents: Sequence[int]) -> list[File]:
        """The files that hold any of `contents`, in order of path within each scope."""
        return self._select(scopes, f"{_BY_OTHER} AND content {_IN}", json.dumps(contents))

    def all(self, scopes: Sequence[Scope], fingerprints: Collection[str]) -> list[File]:
        """The files that have all those results, in order of path within each scope."""
        recipes = self._results.recipes_with(fingerprints)
        return self._select(scopes, f"{_BY_PATH} AND recipe {_IN}", recipes)

    def count(self, scope: Scope, fingerprints: Collection[str] | None = None) -> int:
        """How many files were read; or, given fingerprints, how many have all those results."""
        run, bounds = self._database.run, _bounds(scope)
        if fingerprints is None:
            [(count,)] = run(f"SELECT count(content) FROM files WHERE {_BY_FOLDER}", *bounds)
        else:
            [(count,)] = run(
                f"SELECT count(*) FROM {_JOINED} WHERE {_BY_FOLDER} AND recipe {_IN}",
                *bounds,
                self._results.recipes_with(fingerprints),
            )
        return int(count)

    def problems(self, scope: Scope) -> dict[str, str]:
        """Why each skipped file was skipped."""
        found = self._database.run(
            "SELECT path, problem FROM files INDEXED BY files_by_content"
            f" WHERE content IS NULL AND {_BY_OTHER}",
            *_bounds(scope),
        )
        return {os.fsdecode(path): problem for path, problem in found}

    def contents(
        self, scope: Scope, fingerprints: Collection[str], after: int = -1
    ) -> list[tuple[int, int]]:
        """The id and edition of each fully described content committed after a revision."""
        return self._database.run(
            f"SELECT content, edition FROM {_JOINED}"
            f" WHERE {_BY_FOLDER} AND revision > ? AND recipe {_IN}",
            *_bounds(scope),
            after,
            self._results.recipes_with(fingerprints),
        )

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

    def _select(self, scopes: Sequence[Scope], condition: str, parameter: str) -> list[File]:
        statement = (
            "SELECT path, content, hash, size, modified, width, height, format, transparent,"
            f" pixel_hash FROM {_JOINED} WHERE {condition} ORDER BY path"
        )
        return [
            File(os.fsdecode(path), *rest)
            for scope in scopes
            for path, *rest in self._database.run(statement, *_bounds(scope), parameter)
        ]


def _bounds(scope: Scope) -> tuple[int, bytes, bytes]:
    return scope.folder.id, *path_range(scope.path)
