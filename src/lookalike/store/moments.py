"""The moments of films, and the pages of documents and animations. One file stays one row."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lookalike.store.database import Database


class Moment(NamedTuple):
    """One frame or page.

    Attributes:
        page: Its number from 1, in a document or animation.
        time: Seconds from the start, in a film.
        preview: A small JPEG.
        values: Its stored vectors, by fingerprint.
    """

    page: int | None
    time: float | None
    preview: bytes
    values: Mapping[str, bytes]


class Moments:
    """The tables of moments and of their vectors."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, content: int, moments: Sequence[Moment]) -> None:
        """Keep a content's moments, and its vectors by other descriptors. Call in a transaction."""
        run, kept = self._database.run, []
        for page, time, preview, values in moments:
            found = run(
                "SELECT id FROM moments WHERE content = ? AND page IS ? AND time IS ?",
                *(content, page, time),
            )
            adding = "INSERT INTO moments VALUES (NULL, ?, ?, ?, ?)", content, page, time, preview
            kept.append(found[0][0] if found else self._database.insert(*adding))
            self._database.run_many(
                "INSERT OR REPLACE INTO moment_vectors VALUES (?, ?, ?)",
                ((kept[-1], fingerprint, value) for fingerprint, value in values.items()),
            )
        run(
            "DELETE FROM moments WHERE content = ? AND id NOT IN (SELECT value FROM json_each(?))",
            content,
            json.dumps(kept),
        )

    def vectors(self, fingerprints: Sequence[str], contents: Iterable[int]) -> list[Any]:
        """For each moment of some contents: its content, page and time, and then its vectors."""
        value = "(SELECT value FROM moment_vectors WHERE moment = id AND fingerprint = ?)"
        found = self._database.run(
            f"SELECT content, page, time, {', '.join([value] * len(fingerprints))} FROM moments"
            " WHERE content IN (SELECT value FROM json_each(?)) ORDER BY content, page, time",
            *fingerprints,
            json.dumps(list(contents)),
        )
        return [moment for moment in found if None not in moment[3:]]

    def contents(self) -> list[int]:
        """The contents that have moments."""
        return [id for (id,) in self._database.run("SELECT DISTINCT content FROM moments")]

    def preview(self, content: int, page: int | None, time: float | None) -> bytes | None:
        """The preview of a page, or of the moment nearest to a time. None if there is none."""
        found = self._database.run(
            "SELECT preview FROM moments WHERE content = ?1 AND (page = ?2 OR time + ?3 NOT NULL)"
            " ORDER BY abs(time - ?3) LIMIT 1",
            *(content, page, time),
        )
        return bytes(found[0][0]) if found else None

    def erase(self, contents: Iterable[int]) -> None:
        """Remove the moments of some contents. Call inside a transaction."""
        self._database.run_many("DELETE FROM moments WHERE content = ?", zip(contents))
