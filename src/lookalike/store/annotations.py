"""What filters need of each file and content, worked out once from its facts.

Triggers in the schema note that an annotation is missing again whenever its facts change.
"""

import json
import os
from collections.abc import Iterable, Sequence

import numpy as np

from lookalike.arrays import Array, Rows
from lookalike.store.database import Database
from lookalike.store.folders import Scope, path_range

_BATCH = 20_000
_IN_SCOPE = "files WHERE +folder = ? AND path > ? AND path < ? AND date IS NOT NULL"


class Annotations:
    """The columns `date` and `name` of files, and `place` and `has_new_words` of contents.

    The methods that find missing annotations give one batch. Those that set them are called inside
    a transaction.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def undated(self) -> list[tuple[str, int, int | None]]:
        """The path, modification time and time of capture of files without a date."""
        found = self._database.run(
            "SELECT path, modified, taken FROM files INDEXED BY files_undated"
            " CROSS JOIN contents ON contents.id = content"
            " WHERE date IS NULL AND content IS NOT NULL LIMIT ?",
            _BATCH,
        )
        return [(os.fsdecode(path), modified, taken) for path, modified, taken in found]

    def set_dates(self, entries: Iterable[tuple[str, int, str]]) -> None:
        """Keep the date in seconds and the name's tokens for each path."""
        self._database.run_many(
            "UPDATE files SET date = ?2, name = ?3 WHERE path = ?1 AND date IS NULL",
            ((os.fsencode(path), date, name) for path, date, name in entries),
        )

    def unplaced(self, current: range) -> list[tuple[int, float, float]]:
        """The id, latitude and longitude of contents whose place is not among the `current`."""
        select = "SELECT id, latitude, longitude FROM contents WHERE latitude IS NOT NULL AND place"
        return self._database.run(
            f"{select} IS NULL UNION ALL {select} < ? UNION ALL {select} >= ? LIMIT ?",
            current.start,
            current.stop,
            _BATCH,
        )

    def set_places(self, entries: Iterable[tuple[int, int]]) -> None:
        """Keep the place for each content id."""
        self._database.run_many("UPDATE contents SET place = ?2 WHERE id = ?1", entries)

    def unindexed_words(self) -> list[tuple[int, str]]:
        """The id and stored facts of contents whose title, caption or keywords are not indexed."""
        return self._database.run(
            "SELECT id, facts FROM contents WHERE has_new_words LIMIT ?",
            _BATCH,
        )

    def set_words_indexed(self, contents: Iterable[int]) -> None:
        """Note that the words in the metadata of these contents are indexed."""
        self._database.run_many(
            "UPDATE contents SET has_new_words = NULL WHERE id = ?", zip(contents)
        )

    def dates(self, scopes: Sequence[Scope]) -> tuple[Rows, Array]:
        """The content id and the date in seconds of each file."""
        contents, dates = self._of_files(scopes, "date")
        return contents, np.fromstring(dates, int, sep=",")

    def names(self, scopes: Sequence[Scope]) -> tuple[Rows, str]:
        """The content id of each file, and the tokens of their names, with commas between names."""
        return self._of_files(scopes, "name")

    def places(self, current: range) -> tuple[Rows, Array]:
        """The ids of all contents whose place is among the `current`, and their places."""
        source = "contents WHERE latitude IS NOT NULL AND place >= ? AND place < ?"
        bounds = current.start, current.stop
        contents, places = self._database.columns(("id", "place"), source, *bounds)
        return np.fromstring(contents, int, sep=","), np.fromstring(places, int, sep=",")

    def cameras(self) -> dict[str, Rows]:
        """The ids of the contents that each camera took."""
        found = self._database.run(
            "SELECT camera, json_group_array(id) FROM contents WHERE camera IS NOT NULL"
            " GROUP BY camera"
        )
        return {camera: np.array(json.loads(contents)) for camera, contents in found}

    def _of_files(self, scopes: Sequence[Scope], column: str) -> tuple[Rows, str]:
        parts = [
            self._database.columns(("content", column), _IN_SCOPE, x.folder.id, *path_range(x.path))
            for x in scopes
        ]
        contents, values = (",".join(part[n] for part in parts if part[0]) for n in (0, 1))
        return np.fromstring(contents, int, sep=","), values
