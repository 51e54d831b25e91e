"""The folders that have been indexed, and how."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lookalike.store.database import Database


@dataclass(frozen=True)
class Folder:
    id: int
    path: str
    profile: str
    exclude: list[str]
    anchors: dict[str, str]
    problems: dict[str, str]
    revision: int
    removals: int


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def path_range(folder: str) -> tuple[bytes, bytes]:
    """Every path below `folder` sorts between these two."""
    prefix = os.fsencode(os.path.join(folder, ""))
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


class Folders:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Folder]:
        return self._select("ORDER BY path")

    def get(self, path: str) -> Folder | None:
        return next(iter(self._select("WHERE path = ?", os.fsencode(path))), None)

    def covering(self, path: str) -> Folder | None:
        """The folder itself if it is indexed, else the nearest indexed one that holds it."""
        holders = [folder for folder in self.all() if is_within(path, folder.path)]
        return max(holders, key=lambda folder: len(folder.path), default=None)

    def register(self, path: str, profile: str, exclude: Sequence[str] | None = None) -> Folder:
        """A new subfolder of an indexed folder starts with what is known of it there."""
        run = self._database.run
        with self._database.transaction():
            parent = self.covering(path)
            exclude = (parent.exclude if parent else []) if exclude is None else exclude
            [(id,)] = run(
                "INSERT INTO folders (path, profile, exclude) VALUES (?1, ?2, ?3)"
                " ON CONFLICT (path) DO UPDATE SET profile = ?2, exclude = ?3 RETURNING id",
                os.fsencode(path),
                profile,
                json.dumps(list(exclude)),
            )
            if parent and parent.id != id:
                run(
                    "INSERT INTO files SELECT path, ?, size, modified, changed, content, problem,"
                    " reader, 0 FROM files WHERE folder = ? AND path > ? AND path < ?",
                    id,
                    parent.id,
                    *path_range(path),
                )
            return self._select("WHERE id = ?", id)[0]

    def note_walk(
        self, folder: Folder, anchors: Mapping[str, str], problems: Mapping[str, str]
    ) -> None:
        if (anchors, problems) != (folder.anchors, folder.problems):
            with self._database.transaction():
                self._database.run(
                    "UPDATE folders SET anchors = ?, problems = ? WHERE id = ?",
                    json.dumps(anchors),
                    json.dumps(problems),
                    folder.id,
                )

    def _select(self, clause: str, *parameters: object) -> list[Folder]:
        found = self._database.run(f"SELECT * FROM folders {clause}", *parameters)
        return [
            Folder(id, os.fsdecode(path), profile, json.loads(exclude), json.loads(anchors),
                   json.loads(problems), revision, removals)
            for id, path, profile, exclude, anchors, problems, revision, removals in found
        ]  # fmt: skip
