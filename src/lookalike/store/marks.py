"""Which contents a later pass has dealt with, so that it can stop and go on."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from lookalike.pictures.formats import FILM_FORMATS
from lookalike.store.database import Database
from lookalike.store.folders import Scope, path_range


class Unmarked(NamedTuple):
    """A content that a pass has yet to deal with, and one file that holds it."""

    content: int
    path: str
    format: str
    width: int
    height: int
    frames: int
    duration: float | None


_PICTURES = f"files JOIN contents ON contents.id = files.content AND format NOT IN {FILM_FORMATS}"
_WITH_FRAMES = "contents CROSS JOIN files ON contents.id = files.content AND frames > 1"
_UNMARKED = """
    WHERE +folder = ? AND +path > ? AND +path < ? AND NOT EXISTS (
        SELECT 1 FROM marks WHERE marks.content = files.content AND pass = ? AND version = ?
    )
"""


class Marks:
    """One pass's marks.

    Args:
        database: The store.
        name: The pass.
        version: Marks of any other version do not count.
        with_frames: Whether the pass deals with the contents that have several pages or frames.
            Otherwise it deals with all but films.
    """

    def __init__(
        self, database: Database, name: str, version: str, with_frames: bool = False
    ) -> None:
        self._database, self._name, self._version = database, name, version
        self._source = f"FROM {_WITH_FRAMES if with_frames else _PICTURES} {_UNMARKED}"

    def unmarked(self, scope: Scope) -> list[Unmarked]:
        """What is left to do, newest first."""
        found = self._database.run(
            "SELECT content, path, format, width, height, coalesce(frames, 1),"
            " json_extract(facts, '$.duration'), max(modified)"
            f" {self._source} GROUP BY content ORDER BY max(modified) DESC",
            *self._parameters(scope),
        )
        return [Unmarked(id, os.fsdecode(path), *rest) for id, path, *rest, _ in found]

    def left(self, scope: Scope) -> int:
        """How many files hold an unmarked content."""
        return int(
            self._database.run(f"SELECT count(*) {self._source}", *self._parameters(scope))[0][0]
        )

    def mark(self, contents: Iterable[int]) -> None:
        """Note that contents are dealt with. Call inside a transaction."""
        self._database.run_many(
            "INSERT OR IGNORE INTO marks SELECT id, ?, ? FROM contents WHERE id = ?",
            ((self._name, self._version, content) for content in contents),
        )

    def unmark(self, scope: Scope) -> list[int]:
        """Drop the marks of a scope, and of contents that no file holds. Call in a transaction.

        Returns:
            The contents that had one.
        """
        marks = """
            FROM marks WHERE pass = ? AND (
                content IN (SELECT content FROM files WHERE path > ? AND path < ?)
                OR NOT EXISTS (SELECT 1 FROM files WHERE files.content = marks.content)
            )
        """
        parameters = self._name, *path_range(scope.path)
        found = self._database.run(f"SELECT DISTINCT content {marks}", *parameters)
        self._database.run(f"DELETE {marks}", *parameters)
        return [content for (content,) in found]

    def _parameters(self, scope: Scope) -> tuple[object, ...]:
        bounds = scope.folder.id, *path_range(scope.path)
        return *bounds, self._name, self._version
