"""The folders that have been indexed, and how. A subfolder is a view of its parent's files."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lookalike.pictures.walk import is_within, reaches
from lookalike.store.database import Database


@dataclass(frozen=True)
class Folder:
    """The record of an indexed folder.

    Attributes:
        id: What its files' records refer to.
        path: Absolute, with no links in it.
        profile: The profile that it keeps.
        model: The id of the encoder that it keeps; None if it has never had one.
        holds_files: False for a subfolder that only has a profile or model of its own.
        exclude: Shell patterns of what its walk leaves out.
        anchors: Its mount points and linked folders, each with its identity.
        problems: What the last walk could not look at, and why.
        revision: Counts the commits to its files.
        removals: Counts those that took a picture, or its results, away.
    """

    id: int
    path: str
    profile: str
    model: str | None
    holds_files: bool
    exclude: list[str]
    anchors: dict[str, str]
    problems: dict[str, str]
    revision: int
    removals: int


@dataclass(frozen=True)
class Scope:
    """A folder as the user named it: an indexed one, or a subfolder of one.

    Attributes:
        path: The folder that was named. The scope is all files below it.
        folder: The record that holds those files.
        profile, model: What it keeps, by its own record or the nearest one above it.
    """

    path: str
    folder: Folder
    profile: str
    model: str | None

    @property
    def is_subfolder(self) -> bool:
        """Whether it is a view of part of another folder's index."""
        return self.path != self.folder.path


def path_range(folder: str) -> tuple[bytes, bytes]:
    """Two values between which every stored path below `folder` sorts."""
    prefix = os.fsencode(os.path.join(folder, ""))
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


class Folders:
    """The table of indexed folders."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Folder]:
        """Every record, in order of path."""
        found = self._database.run(
            "SELECT id, path, profile, model, holds_files, exclude, anchors, problems, revision,"
            " removals FROM folders ORDER BY path"
        )
        return [
            Folder(id, os.fsdecode(path), profile, model, bool(holds_files), json.loads(exclude),
                   json.loads(anchors), json.loads(problems), revision, removals)
            for id, path, profile, model, holds_files, exclude, anchors, problems, revision,
            removals in found
        ]  # fmt: skip

    def scope(self, path: str) -> Scope | None:
        """Where the store keeps the files below `path`; None if no indexed folder reaches it."""
        nearest_first = [folder for folder in reversed(self.all()) if is_within(path, folder.path)]
        holder = next((folder for folder in nearest_first if folder.holds_files), None)
        if holder is None or not reaches(holder.path, holder.exclude, path):
            return None
        return Scope(path, holder, nearest_first[0].profile, nearest_first[0].model)

    def register(
        self, path: str, profile: str, model: str | None, exclude: Sequence[str] | None
    ) -> None:
        """Make sure that `path` has a scope, before it is walked.

        Args:
            path: The folder.
            profile, model: What it is to keep if it is new to the store.
            exclude: Its patterns from now on; None keeps the last. A subfolder whose patterns
                differ from its parent's holds other files, and so gets an index of its own.
        """
        scope = self.scope(path)
        if scope and (exclude is None or _patterns(exclude) == _patterns(scope.folder.exclude)):
            return
        if scope:
            profile, model = scope.profile, scope.model
        run = self._database.run
        with self._database.transaction():
            run(
                "INSERT INTO folders (path, profile, model, exclude) VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT (path) DO UPDATE SET exclude = ?4, holds_files = 1",
                os.fsencode(path),
                profile,
                model,
                json.dumps(_patterns(exclude or ())),
            )
            if scope and scope.is_subfolder:
                [(id,)] = run("SELECT id FROM folders WHERE path = ?", os.fsencode(path))
                self._copy_files(scope.folder.id, id, path)

    def remember(self, scope: Scope, profile: str, model: str | None) -> None:
        """Let a folder, or a subfolder alone, keep this profile and model from now on."""
        if (profile, model) != (scope.profile, scope.model):
            with self._database.transaction():
                self._database.run(
                    "INSERT INTO folders (path, profile, model, holds_files) VALUES (?1, ?2, ?3, 0)"
                    " ON CONFLICT (path) DO UPDATE SET profile = ?2, model = ?3",
                    os.fsencode(scope.path),
                    profile,
                    model,
                )

    def absorb(self, folder: Folder) -> None:
        """Make `folder` a view of the indexed folder above it, if that lists the same files."""
        above = os.path.dirname(folder.path)
        outer = self.scope(above) if above != folder.path and folder.holds_files else None
        if outer is None or _patterns(outer.folder.exclude) != _patterns(folder.exclude):
            return
        parent, run = outer.folder, self._database.run
        if not reaches(parent.path, parent.exclude, folder.path):
            return
        with self._database.transaction():
            self._copy_files(folder.id, parent.id, folder.path)
            run("DELETE FROM files WHERE folder = ?", folder.id)
            anchors = json.dumps(folder.anchors | parent.anchors)
            run("UPDATE folders SET anchors = ? WHERE id = ?", anchors, parent.id)
            if (folder.profile, folder.model) == (outer.profile, outer.model):
                run("DELETE FROM folders WHERE id = ?", folder.id)
            else:
                run("UPDATE folders SET holds_files = 0 WHERE id = ?", folder.id)

    def note_walk(
        self, scope: Scope, anchors: Mapping[str, str], problems: Mapping[str, str]
    ) -> None:
        """Keep the anchors and problems that a walk of `scope` found."""
        folder = scope.folder
        elsewhere = {p: why for p, why in folder.problems.items() if not is_within(p, scope.path)}
        problems = elsewhere | dict(problems)
        if (anchors, problems) != (folder.anchors, folder.problems):
            with self._database.transaction():
                self._database.run(
                    "UPDATE folders SET anchors = ?, problems = ? WHERE id = ?",
                    json.dumps(anchors),
                    json.dumps(problems),
                    folder.id,
                )

    def _copy_files(self, source: int, target: int, below: str) -> None:
        run = self._database.run
        run("UPDATE folders SET revision = revision + 1 WHERE id = ?", target)
        run(
            "INSERT OR IGNORE INTO files SELECT path, ?1, size, modified, changed, content,"
            " problem, reader, (SELECT revision FROM folders WHERE id = ?1), date, name"
            " FROM files WHERE folder = ?2 AND path > ?3 AND path < ?4",
            target,
            source,
            *path_range(below),
        )


def _patterns(exclude: Sequence[str]) -> list[str]:
    return [pattern for pattern in dict.fromkeys(exclude) if pattern]
