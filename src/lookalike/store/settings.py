"""What the user has decided: tuning, and the page's token."""

import json
from collections.abc import Sequence
from typing import Any

from lookalike.store.database import Database


class Settings:
    """JSON values by key."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        """The value of a key; None if it has none."""
        found = self._database.run("SELECT value FROM settings WHERE key = ?", key)
        return json.loads(found[0][0]) if found else None

    def starting_with(self, prefix: str) -> dict[str, Any]:
        """The values of all keys that start with `prefix`, by key."""
        found = self._database.run(
            "SELECT key, value FROM settings WHERE instr(key, ?) = 1", prefix
        )
        return {key: json.loads(value) for key, value in found}

    def put(self, key: str, value: object, roots: Sequence[str] = ()) -> None:
        """The value goes when one of `roots` is forgotten."""
        with self._database.transaction():
            self._database.run(
                "INSERT OR REPLACE INTO settings VALUES (?, ?, ?)",
                key,
                json.dumps(list(roots)),
                json.dumps(value),
            )

    def setdefault(self, key: str, value: str) -> str:
        """The value of a key, which becomes `value` if it has none."""
        with self._database.transaction():
            self._database.run(
                "INSERT OR IGNORE INTO settings VALUES (?, '[]', ?)", key, json.dumps(value)
            )
        return str(self.get(key))
