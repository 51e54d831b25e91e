"""Which file holds which content."""

import json
import os
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lookalike.errors import StoreError
from lookalike.pictures.facts import Facts
from lookalike.pictures.walk import Stamp
from lookalike.store.database import Database
from lookalike.store.description import Description, parse_facts
from lookalike.store.folders import Folder, Scope, path_range
from lookalike.store.results import Results

NO_PROBLEM = ""
"""Stands for the problem of a file that is ours, or that waits for a later pass."""


class Known(NamedTuple):
    """What is on record for one path.

    Attributes:
        stamp: The file's when it was last read.
        hash: Set only where the content lacks some of the wanted results.
        problem: Why it has no content; None if it has one.
        reader: The version of the decoders that refused it; None if it may be tried again.
    """

    stamp: Stamp
    hash: bytes | None
    problem: str | None
    reader: str | None


class Outcome(NamedTuple):
    """What became of one file: a hash, perhaps with new results, or a problem.

    A problem beside a hash is that of a user's descriptor. It is reported, and not stored.
    """

    path: str
    stamp: Stamp
    hash: bytes = b""
    description: Description | None = None
    problem: str | None = None
    reader: str | None = None


class File(NamedTuple):
    """An indexed file, with the facts of its content.

    Attributes:
        content: The id of its content, which all files with the same bytes share.
        modified: In nanoseconds since 1970.
        stored_facts: What `facts` parses.
        date, place: Its annotations; None until the catalogue has worked them out.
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
    stored_facts: str | None = None
    date: int | None = None
    place: int | None = None
    offline: bool = False

    @property
    def facts(self) -> Facts:
        """What it says about itself. Until an update has read them, all are absent."""
        return parse_facts(self.stored_facts)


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
        return self._without_content(scope, "problem != ''")

    def waiting(self, scope: Scope) -> list[str]:
        """The files that a later pass has yet to index."""
        return list(self._without_content(scope, "problem = '' AND reader IS NULL"))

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
        with self._database.transaction():
            if not self._database.run("SELECT 1 FROM folders WHERE id = ?", folder.id):
                raise StoreError(f"{folder.path} was forgotten while it was being indexed")
            self.touch(folder)
            self.announce(
                self._results.add({x.hash: x.description for x in outcomes if x.description})
            )
            for path in gone:
                self._drop(folder, path, None)
            for outcome in outcomes:
                self._record(folder, outcome)

    def touch(self, folder: Folder) -> None:
        """Tell readers that a folder has changed. Call inside a transaction."""
        self._database.run("UPDATE folders SET revision = revision + 1 WHERE id = ?", folder.id)

    def announce(self, contents: Sequence[int]) -> None:
        """Tell readers that these contents have new results. Call inside a transaction."""
        run, listed = self._database.run, json.dumps(contents)
        holders = f"SELECT folder FROM files WHERE content {_IN}"
        run(f"UPDATE folders SET revision = revision + 1 WHERE id IN ({holders})", listed)
        run(
            "UPDATE files SET revision = (SELECT revision FROM folders WHERE id = folder)"
            f" WHERE content {_IN}",
            listed,
        )

    def _record(self, folder: Folder, outcome: Outcome) -> None:
        content = self._results.content_of(outcome.hash) if outcome.hash else None
        problem = None if content else outcome.problem
        self._drop(folder, outcome.path, content)
        if content or problem is not None:
            self._database.run(
                "INSERT INTO files (path, folder, size, modified, changed, content, problem,"
                " reader, revision) SELECT ?, id, ?, ?, ?, ?, ?, ?, revision"
                " FROM folders WHERE id = ?",
                os.fsencode(outcome.path),
                *outcome.stamp,
                content,
                problem and problem.encode(errors="replace").decode(),
                outcome.reader,
                folder.id,
            )

    def _drop(self, folder: Folder, path: str, successor: int | None) -> None:
        run, key = self._database.run, (os.fsencode(path), folder.id)
        for (content,) in run("SELECT content FROM files WHERE path = ? AND folder = ?", *key):
            run("DELETE FROM files WHERE path = ? AND folder = ?", *key)
            if content not in (None, successor):
                run("INSERT OR REPLACE INTO orphans VALUES (?, ?)", content, time.time())
                run("UPDATE folders SET removals = removals + 1 WHERE id = ?", folder.id)

    def _without_content(self, scope: Scope, condition: str) -> dict[str, str]:
        found = self._database.run(
            "SELECT path, problem FROM files INDEXED BY files_by_content"
            f" WHERE content IS NULL AND {condition} AND {_BY_OTHER}",
            *_bounds(scope),
        )
        return {os.fsdecode(path): problem for path, problem in found}

    def _select(self, scopes: Sequence[Scope], condition: str, parameter: str) -> list[File]:
        statement = (
            "SELECT path, content, hash, size, modified, width, height, format, transparent,"
            f" pixel_hash, facts, date, place FROM {_JOINED} WHERE {condition} ORDER BY path"
        )
        return [
            File(os.fsdecode(path), *rest)
            for scope in scopes
            for path, *rest in self._database.run(statement, *_bounds(scope), parameter)
        ]


def _bounds(scope: Scope) -> tuple[int, bytes, bytes]:
    return scope.folder.id, *path_range(scope.path)
