"""What was computed from each content: results keyed by (hash of the file, fingerprint)."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from lookalike.pictures.facts import Facts
from lookalike.store.database import Database
from lookalike.store.description import (
    FACT_COLUMNS,
    FACTS,
    Description,
    Header,
    fact_columns,
    parse_facts,
)

_IN = "IN (SELECT value FROM json_each(?))"
_UPDATE_FACTS = f"UPDATE contents SET {' = ?, '.join(FACT_COLUMNS)} = ? WHERE id = ?"


class Held(NamedTuple):
    """What the store has of one content.

    Attributes:
        content: Its id.
        fingerprints: Of all its results.
        current: Of those that are up to date, and `FACTS` if its facts are.
        decoder: The version of the decoder that the current results agree with.
    """

    content: int
    fingerprints: frozenset[str]
    current: frozenset[str]
    decoder: int


class Results:
    """The tables of contents and their results."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def content_of(self, hash: bytes) -> int | None:
        """The id of the content with this hash; None if there is none."""
        found = self._database.run("SELECT id FROM contents WHERE hash = ?", hash)
        return int(found[0][0]) if found else None

    def with_pixels(self, pixel_hash: bytes) -> list[int]:
        """The contents that have this pixel hash. An empty one matches nothing."""
        found = self._database.run(
            "SELECT id FROM contents WHERE pixel_hash = ?1 AND length(?1)", pixel_hash
        )
        return [content for (content,) in found]

    def held(self, hash: bytes) -> Held | None:
        """What the store has for the bytes of a file; None if it has never seen them."""
        found = self._database.run(
            "SELECT contents.id, whole.fingerprints, part.fingerprints, decoder FROM contents"
            " LEFT JOIN recipes AS whole ON whole.id = recipe"
            " LEFT JOIN recipes AS part ON part.id = current_recipe WHERE hash = ?",
            hash,
        )
        return next(
            (Held(id, _parsed(a), _parsed(b), decoder) for id, a, b, decoder in found), None
        )

    def fingerprints_of(self, hash: bytes, outdated_too: bool = False) -> frozenset[str]:
        """The results that a content has up to date, and perhaps those that await replacement."""
        if (held := self.held(hash)) is None:
            return frozenset()
        return held.fingerprints if outdated_too else held.current & held.fingerprints

    def recipes_with(self, fingerprints: Collection[str]) -> str:
        """The ids, as a JSON list, of the recipes that hold all of `fingerprints`."""
        recipes = self._database.run("SELECT id, fingerprints FROM recipes")
        return json.dumps(
            [id for id, held in recipes if set(fingerprints) <= set(json.loads(held))]
        )

    def values(self, fingerprint: str, contents: Iterable[int]) -> dict[int, bytes]:
        """One kind of result, for those of `contents` that have it."""
        return dict(
            self._database.run(
                "SELECT content, results.value FROM json_each(?) AS wanted CROSS JOIN results"
                " ON content = wanted.value"
                " AND fingerprint = (SELECT id FROM fingerprints WHERE text = ?)",
                json.dumps(list(contents)),
                fingerprint,
            )
        )

    def headers(self, contents: Sequence[int]) -> dict[int, tuple[bytes, Header]]:
        """The hash and header of each content that is still there."""
        found = self._database.run(
            "SELECT id, hash, pixel_hash, width, height, format, transparent FROM contents"
            f" WHERE id {_IN}",
            json.dumps(contents),
        )
        return {id: (hash, Header(*header)) for id, hash, *header in found}

    def facts(self, contents: Sequence[int]) -> dict[int, Facts]:
        """The facts of each content that is still there. Until they are read, all are absent."""
        found = self._database.run(
            f"SELECT id, facts FROM contents WHERE id {_IN}", json.dumps(contents)
        )
        return {id: parse_facts(text) for id, text in found}

    def add(self, descriptions: Mapping[bytes, Description]) -> list[int]:
        """Keep results by hash, in place of outdated ones. Call inside a transaction.

        Returns:
            The ids of the contents that were there before.
        """
        run, older = self._database.run, []
        recipe_id, fingerprint_id = cache(self._recipe_id), cache(self._fingerprint_id)
        for hash, (header, facts, values, outdates_others) in descriptions.items():
            old = self.held(hash)
            held = old.fingerprints if old else frozenset()
            kept = old.current if old and not outdates_others else frozenset()
            current = kept.union(values)
            if facts:  # This drops the mark of older facts, which is no result.
                current = current & held.union(values) | {FACTS}
            recipes = recipe_id(held.union(values)), recipe_id(current)
            if old:
                older.append(content := old.content)
                self._revise(
                    content, header, recipes, is_replaced=bool((held - kept) & values.keys())
                )
            elif header:
                content = self._database.insert(
                    "INSERT INTO contents (hash, pixel_hash, width, height, format, transparent,"
                    " recipe, current_recipe) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    hash,
                    *header,
                    *recipes,
                )
            else:  # It was forgotten while its facts were read.
                continue
            if facts:
                run(_UPDATE_FACTS, *fact_columns(facts), content)
            # One statement for all, since each has to win the GIL back from the other threads.
            if new := [(content, fingerprint_id(x), values[x]) for x in values.keys() - kept]:
                rows = ", ".join(["(?, ?, ?)"] * len(new))
                run(f"INSERT OR REPLACE INTO results VALUES {rows}", *chain.from_iterable(new))
        return older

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

    def _revise(
        self, content: int, header: Header | None, recipes: tuple[int, int], is_replaced: bool
    ) -> None:
        run = self._database.run
        run(
            "UPDATE contents SET recipe = ?, current_recipe = ?, edition = edition + ?"
            " WHERE id = ?",
            *recipes,
            is_replaced,
            content,
        )
        if header:
            run(
                "UPDATE contents SET pixel_hash = ?, width = ?, height = ?, format = ?,"
                " transparent = ? WHERE id = ?",
                *header,
                content,
            )
        if is_replaced:
            run(
                "UPDATE folders SET removals = removals + 1"
                " WHERE id IN (SELECT folder FROM files WHERE content = ?)",
                content,
            )

    def _fingerprint_id(self, text: str) -> int:
        self._database.run("INSERT OR IGNORE INTO fingerprints (text) VALUES (?)", text)
        [(id,)] = self._database.run("SELECT id FROM fingerprints WHERE text = ?", text)
        return int(id)

    def _recipe_id(self, fingerprints: frozenset[str]) -> int:
        recipe = json.dumps(sorted(fingerprints))
        self._database.run("INSERT OR IGNORE INTO recipes (fingerprints) VALUES (?)", recipe)
        [(id,)] = self._database.run("SELECT id FROM recipes WHERE fingerprints = ?", recipe)
        return int(id)


@lru_cache
def _parsed(recipe: str | None) -> frozenset[str]:
    return frozenset(json.loads(recipe or "[]"))
