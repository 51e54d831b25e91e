"""Which passes run where, and what they have left. A folder remembers what the user skips."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from lookalike.errors import InputError
from lookalike.indexing.describing import Recipe
from lookalike.indexing.passes import PICTURES, Pass, Task
from lookalike.indexing.table import PASSES
from lookalike.pictures.formats import format_of
from lookalike.pictures.walk import is_within
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Scope
from lookalike.store.settings import Settings

_SKIP = "skip:"


def pass_names(names: str | Collection[str], *also: str) -> list[str]:
    """Check names of passes that a user gave, and put them in order.

    Args:
        names: A list, or one text with commas.
        *also: Names to allow beside those of the later passes.

    Raises:
        InputError: If one is unknown.
    """
    known = [*also, *(kind.name for kind in PASSES)]
    listed = names.split(",") if isinstance(names, str) else names
    if not isinstance(listed, Collection) or not all(isinstance(name, str) for name in listed):
        raise InputError(f"passes are named by text; choose from {', '.join(known)}")
    asked = {name.strip().lower() for name in listed} - {""}
    if unknown := sorted(asked - set(known)):
        raise InputError(f"cannot choose the pass '{unknown[0]}'; choose from {', '.join(known)}")
    return [name for name in known if name in asked]


class Schedule:
    """The later passes of one recipe. At each path, the choice of the nearest folder holds.

    Attributes:
        passes: In the order in which they run.
    """

    def __init__(self, database: Database, recipe: Recipe) -> None:
        self._database = database
        self.passes = [kind(database, recipe) for kind in PASSES]
        self._by_default = [later.name for later in self.passes if not later.by_default()]
        self._choices = self._read_choices()

    def skipped(self, path: str) -> list[str]:
        """The names of the passes that leave out this file or folder."""
        found = (names for folder, names in self._choices.items() if is_within(path, folder))
        return next(found, self._by_default)

    def skip(self, scope: Scope, names: Sequence[str]) -> None:
        """Skip these passes in a folder from now on, and erase what they have stored of it."""
        if self._choices.get(scope.path) == list(names):
            return
        with self._database.transaction():
            for later in self.passes:
                if later.name in names:
                    later.erase(scope)
            Files(self._database).touch(scope.folder)
        self._database.scrub()
        Settings(self._database).put(_SKIP + json.dumps(scope.path), list(names), [scope.path])
        self._choices = self._read_choices()

    def owner(self, name: str) -> str | None:
        """The pass that indexes a file of this name; None if none does."""
        if format_of(name):
            return PICTURES
        return next((later.name for later in self.passes if later.claims(name)), None)

    def pending(self, later: Pass[Any], scope: Scope) -> list[Task]:
        """What a pass has yet to do where it is not skipped."""
        if later.name in self.skipped(scope.path) and self._is_uniform(scope):
            return []
        return [task for task in later.pending(scope) if later.name not in self.skipped(task.path)]

    def left(self, scope: Scope) -> dict[str, int]:
        """How many files each pass has left, as of the last walk. Finished passes are absent."""
        waiting = [self.owner(path) for path in Files(self._database).waiting(scope)]
        counts = {x.name: waiting.count(x.name) + self._left(x, scope) for x in self.passes}
        return {name: count for name, count in counts.items() if count}

    def _left(self, later: Pass[Any], scope: Scope) -> int:
        if self._is_uniform(scope) and later.name not in self.skipped(scope.path):
            return later.left(scope)
        return len(self.pending(later, scope))

    def _is_uniform(self, scope: Scope) -> bool:
        return not any(is_within(x, scope.path) for x in self._choices if x != scope.path)

    def _read_choices(self) -> dict[str, list[str]]:
        """By folder, the deepest first."""
        kept = Settings(self._database).starting_with(_SKIP)
        found = {json.loads(key.removeprefix(_SKIP)): names for key, names in kept.items()}
        return {folder: found[folder] for folder in sorted(found, key=len, reverse=True)}
