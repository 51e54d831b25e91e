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

    def fingerprints_of(self, hash: bytes, outdated_too: bool = False) -> set[str]:
        """The results that a content has up to date, and perhaps those that await replacement."""
        column = "recipe" if outdated_too else "current_recipe"
        found = self._database.run(
            f"SELECT fingerprints FROM contents JOIN recipes ON recipes.id = {column}"
            " WHERE hash = ?",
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
        """Keep a content's results, in place of outdated ones. Call inside a transaction.

        Returns:
            The content's id.
        """
        run, new = self._database.run, set(description.values)
        held, current = self.fingerprints_of(hash, outdated_too=True), self.fingerprints_of(hash)
        run(
            "INSERT INTO contents (hash, pixel_hash, width, height, format, transparent, recipe,"
            " current_recipe) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (hash) DO UPDATE"
            " SET pixel_hash = ?2, width = ?3, height = ?4, format = ?5, transparent = ?6,"
            " recipe = ?7, current_recipe = ?8",
            hash,
            *description.facts,
            self._recipe_id(held | new),
            self._recipe_id(current | new),
        )
        [(content,)] = run("SELECT id FROM contents WHERE hash = ?", hash)
        self._database.run_many("INSERT OR IGNORE INTO fingerprints (text) VALUES (?)", zip(new))
        self._database.run_many(
            "INSERT OR REPLACE INTO results SELECT ?, id, ? FROM fingerprints WHERE text = ?",
            ((content, description.values[text], text) for text in new - current),
        )
        if new & (held - current):
            run("UPDATE contents SET edition = edition + 1 WHERE id = ?", content)
            run(
                "UPDATE folders SET removals = removals + 1"
                " WHERE id IN (SELECT folder FROM files WHERE content = ?)",
                content,
            )
        return int(content)

    def outdate(self, content: int) -> None:
        """Have a content described again. Its results serve until then. Call in a transaction."""
        self._database.run("UPDATE contents SET current_recipe = NULL WHERE id = ?", content)

    def rename(self, fingerprints: Mapping[str, str]) -> None:
        """File results under new fingerprints, given by old one. Old ones that are absent pass."""
        run = self._database.run
        held = {text for (text,) in run("SELECT text FROM fingerprints")}
        renamed = {old: new for old, new in fingerprints.items() if old in held and new not in held}
        if not renamed:
            return
        with self._database.transaction():
            for old, new in renamed.items():
                run("UPDATE OR IGNORE fingerprints SET text = ? WHERE text = ?", new, old)
            for id, recipe in run("SELECT id, fingerprints FROM recipes"):
                texts = sorted(renamed.get(text, text) for text in json.loads(recipe))
                run("UPDATE recipes SET fingerprints = ? WHERE id = ?", json.dumps(texts), id)

    def _recipe_id(self, fingerprints: Collection[str]) -> int:
        recipe = json.dumps(sorted(fingerprints))
        self._database.run("INSERT OR IGNORE INTO recipes (fingerprints) VALUES (?)", recipe)
        [(id,)] = self._database.run("SELECT id FROM recipes WHERE fingerprints = ?", recipe)
        return int(id)
