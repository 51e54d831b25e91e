"""Marks of "not duplicates", as users see them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lookalike.arguments import FilePath, listed
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.library import Library
from lookalike.catalogue.view import View
from lookalike.duplicates.finding import find_duplicates
from lookalike.duplicates.shots import find_shots
from lookalike.errors import InputError, UnreadablePicture
from lookalike.indexing.reading import file_hash
from lookalike.records import Record
from lookalike.search.marks import Marks
from lookalike.store.database import Database

Files = FilePath | Iterable[FilePath]
"""One or several members, hits or paths."""


@dataclass(frozen=True)
class Mark(Record):
    """Files that the user has said are not duplicates.

    Attributes:
        files: No two of these are duplicates.
        apart_from: Nor is any of `files` a duplicate of one of these, though they may be of each
            other.
    """

    files: tuple[PictureFile, ...]
    apart_from: tuple[PictureFile, ...] = ()


def mark(library: Library, files: Files, apart_from: Files) -> None:
    """Keep a mark. A single file with nothing to be apart from is set apart from its group.

    Raises:
        InputError: If a file cannot be read, or a single one is in no group.
    """
    own, others = _hashes(files), _hashes(apart_from)
    if len(own) == 1 and not others:
        others = _hashes(_group_with(min(own), library.view()))
    Marks(library.database).add(own, others)


def unmark(library: Library, files: Files, more: Files = (), only_together: bool = False) -> int:
    """Take `files` and `more` out of their marks, and count the marks that changed.

    With `only_together`, several files keep the marks that they do not share with one another.
    """
    hashes = _hashes(files) | _hashes(more)
    return Marks(library.database).remove(hashes, only_together and len(hashes) > 1)


def list_marks(view: View) -> list[Mark]:
    """The marks that separate files of this collection, the oldest first."""
    files = {file.path: file for file in view.listing[0]}

    def shown(paths: Sequence[str]) -> tuple[PictureFile, ...]:
        return tuple(map(PictureFile.of, view.present(files[path] for path in paths)))

    found = Marks(view.database).among({path: file.hash for path, file in files.items()})
    return [Mark(shown(own), shown(others)) for own, others in found]


def wanted_twins(database: Database, hash: bytes, paths: Sequence[str]) -> set[str]:
    """Of files with the same bytes, those that a mark sets apart from another of them.

    Args:
        database: The store.
        hash: The SHA-256 of their bytes.
        paths: The files. They need not be indexed.
    """
    parts = Marks(database).parts(dict.fromkeys(paths, hash))
    return {part[0] for part in parts} if len(parts) > 1 else set()


def _hashes(files: Files) -> dict[str, bytes]:
    hashes = {}
    for file in listed("files", files, str | os.PathLike, "members, hits or paths"):
        if isinstance(file, PictureFile):
            hashes[os.fspath(file)] = bytes.fromhex(file.sha256)
            continue
        folder, name = os.path.split(os.path.abspath(os.path.expanduser(file)))
        try:
            path = os.path.join(os.path.realpath(folder), name)
            hashes[path] = file_hash(path)
        except (OSError, UnreadablePicture) as error:
            raise InputError(f"cannot read {os.fspath(file)}: {error}") from error
    return hashes


def _group_with(path: str, view: View) -> Sequence[PictureFile]:
    for find in (find_duplicates, find_shots):
        for group in find(view, lambda done, total: None):
            if path in map(os.fspath, group):
                return group.members
    raise InputError(f"{path} is in no group; name the files that it is no duplicate of too")
