"""What comparing pictures has found, so that no pair is compared twice."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from lookalike.store.database import Database

Pair = tuple[int, int]


class Shortlist(NamedTuple):
    """What one content was compared with.

    Attributes:
        checksum: Of what led to that choice.
        others: Each other content, and how hard it was tried.
    """

    checksum: int
    others: list[tuple[int, int]]


class Verdicts:
    """Verdicts on pairs of contents, as text, and each content's shortlist.

    Args:
        database: The store.
        version: Of the way of deciding. What another version left is ignored, and replaced.
    """

    def __init__(self, database: Database, version: int) -> None:
        self._database, self._version = database, version

    def get(self, stage: str, pairs: Collection[Pair]) -> dict[Pair, str]:
        """The verdicts that are held on any of `pairs` at one stage of comparing."""
        found = self._database.run(
            "SELECT first, second, verdict FROM json_each(?) AS pair CROSS JOIN verdicts"
            " ON first = json_extract(pair.value, '$[0]')"
            " AND second = json_extract(pair.value, '$[1]') AND stage = ? AND version = ?",
            json.dumps(list(pairs)),
            stage,
            self._version,
        )
        return {(first, second): verdict for first, second, verdict in found}

    def put(self, stage: str, verdicts: Mapping[Pair, str]) -> None:
        """Keep verdicts, but none on a content that was forgotten meanwhile."""
        self._write(
            "INSERT OR REPLACE INTO verdicts SELECT ours.id, theirs.id, ?, ?, ?"
            " FROM contents AS ours, contents AS theirs WHERE ours.id = ? AND theirs.id = ?",
            [(stage, self._version, verdict, *pair) for pair, verdict in verdicts.items()],
        )

    def shortlists(self, task: int) -> dict[int, Shortlist]:
        """By content. `task` is a checksum of the folders and of what is sought in them."""
        found = self._database.run(
            "SELECT content, checksum, others FROM shortlists WHERE task = ? AND version = ?",
            task,
            self._version,
        )
        return {content: Shortlist(sum, json.loads(others)) for content, sum, others in found}

    def put_shortlists(self, task: int, shortlists: Mapping[int, Shortlist]) -> None:
        """Keep shortlists, by content, once the verdicts on their pairs are kept."""
        self._write(
            "INSERT OR REPLACE INTO shortlists SELECT id, ?, ?, ?, ? FROM contents WHERE id = ?",
            [
                (task, self._version, checksum, json.dumps(others), content)
                for content, (checksum, others) in shortlists.items()
            ],
        )

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        if rows:
            with self._database.transaction():
                self._database.run_many(statement, rows)
