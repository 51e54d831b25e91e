"""What was computed from each content: results keyed by (hash of the file, fingerprint)."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from lookalike.store.database import Database


class Facts(NamedTuple):
    """What decoding says about a content, apart from its pixels."""

    pixel_hash: bytes
    width: int
    height: int
    format: str
    transparent: bool


class Description(NamedTuple):
    facts: Facts
    values: Mapping[str, bytes]
    """By fingerprint."""


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def content_of(self, hash: bytes) -> int | None:
        found = self._database.run("SELECT id FROM contents WHERE hash = ?", hash)
        return int(found[0][0]) if found else None

    def with_pixels(self, pixel_hash: bytes) -> list[int]:
        found = self._database.run(
            "SELECT id FROM contents WHERE pixel_hash = ?1 AND length(?1)", pixel_hash
        )
        return [content for (content,) in found]

    def fingerprints_of(self, hash: bytes) -> set[str]:
        found = self._database.run(
            "SELECT fingerprints FROM contents JOIN recipes ON recipes.id = recipe WHERE hash = ?",
            hash,
        )
        return set(json.loads(found[0][0])) if found else set()

    def recipes_with(self, fingerprints: Collection[str]) -> str:
        """The ids, as a JSON list, of the recipes that hold all of `fingerprints`."""
        recipes = self._database.run("SELECT id, fingerprints FROM recipes")
        return json.dumps(
            [id for id, held in recipes if set(fingerprints) <= set(json.loads(held))]
        )

    def values(self, fingerprint: str, contents: Iterable[int]) -> dict[int, bytes]:
        return dict(
            self._database.run(
                "SELECT content, results.value FROM json_each(?) AS wanted CROSS JOIN results"
                " ON content = wanted.value"
                " AND fingerprint = (SELECT id FROM fingerprints WHERE text = ?)",
                json.dumps(list(contents)),
                fingerprint,
            )
        )

    def facts(self, contents: Sequence[int]) -> dict[int, tuple[bytes, Facts]]:
        """The hash and facts of each content."""
        found = self._database.run(
            "SELECT id, hash, pixel_hash, width, height, format, transparent FROM contents"
            " WHERE id IN (SELECT value FROM json_each(?))",
            json.dumps(contents),
        )
        return {id: (hash, Facts(*facts)) for id, hash, *facts in found}

    def add(self, hash: bytes, description: Description) -> int:
        """Call inside a transaction. Gives the content's id."""
        run = self._database.run
        held = json.dumps(sorted(self.fingerprints_of(hash) | set(description.values)))
        run("INSERT OR IGNORE INTO recipes (fingerprints) VALUES (?)", held)
        [(content,)] = run(
            "INSERT INTO contents (hash, pixel_hash, width, height, format, transparent, recipe)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, (SELECT id FROM recipes WHERE fingerprints = ?7))"
            " ON CONFLICT (hash) DO UPDATE SET recipe = excluded.recipe, pixel_hash = ?2,"
            " width = ?3, height = ?4, format = ?5, transparent = ?6 RETURNING id",
            hash,
            *description.facts,
            held,
        )
        self._database.run_many(
            "INSERT OR IGNORE INTO fingerprints (text) VALUES (?)", zip(description.values)
        )
        self._database.run_many(
            "INSERT OR IGNORE INTO results SELECT ?, id, ? FROM fingerprints WHERE text = ?",
            ((content, value, text) for text, value in description.values.items()),
        )
        return int(content)
