"""The identical files of some folders, read from the disk and not from the index."""

import os
from collections.abc import Sequence
from pathlib import Path

from lookalike.catalogue.dates import date_of
from lookalike.catalogue.files import moment
from lookalike.duplicates.companions import kind_of
from lookalike.duplicates.groups import Group, Member
from lookalike.duplicates.identical import IdenticalFiles, find_identical
from lookalike.duplicates.libraries import library_of
from lookalike.duplicates.marks import wanted_twins
from lookalike.errors import InputError
from lookalike.indexing.update import Progress
from lookalike.pictures.formats import format_of
from lookalike.pictures.walk import Stamp, is_within, walk
from lookalike.store.database import Database
from lookalike.store.folders import Folders


def check_present(folders: Sequence[str]) -> None:
    """Raise an InputError for a folder that is not there now, also if it is merely offline."""
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"there is no folder {folder}")


def pictures_and_films(
    database: Database, folders: Sequence[str], exclude: Sequence[str] | None = None
) -> dict[str, Stamp]:
    """List the files that indexing would find, without opening any.

    Args:
        database: The store, which remembers what each folder excludes.
        folders: Absolute paths without links. They need not be indexed.
        exclude: Patterns in place of the remembered ones.
    """
    check_present(folders)
    files: dict[str, Stamp] = {}
    for folder in folders:
        top, patterns = folder, exclude or ()
        if exclude is None and (scope := Folders(database).scope(folder)):
            top, patterns = scope.folder.path, scope.folder.exclude
        files |= walk(top, patterns, below=folder, wanted=lambda x: kind_of(x) != "sidecar").files
    return files


def identical_groups(
    database: Database,
    folders: Sequence[str],
    exclude: Sequence[str] | None,
    against: Sequence[str],
    progress: Progress,
) -> list[Group]:
    """Group files with the same bytes; with `against`, only those that are on both sides."""
    stamps = pictures_and_films(database, folders, exclude) | pictures_and_films(database, against)

    def is_other(path: str) -> bool:
        """Where one folder lies inside another, the innermost decides."""
        holders = [folder for folder in (*against, *folders) if is_within(path, folder)]
        return max(holders, key=len) in against

    groups = []
    for same in find_identical({x: stamps[x].size for x in stamps}, progress, is_other):
        paths = _members(same, set() if against else wanted(database, same))
        if len(set(map(is_other, paths)) if against else paths) > 1:
            members = (_member(x, stamps[x], same.sha256, paths[0]) for x in paths)
            groups.append(Group(tuple(members)))
    return sorted(groups, key=lambda group: (-group.spare_bytes, group.best.path))


def wanted(database: Database, same: IdenticalFiles) -> set[str]:
    """Give those of some identical files that the user has marked as no duplicates."""
    return wanted_twins(database, bytes.fromhex(same.sha256), same.paths)


def _members(same: IdenticalFiles, marked: set[str]) -> list[str]:
    """A file that is marked, or in another program's library, is the best or no member."""
    staying = [path for path in same.paths if path in marked or library_of(path)]
    return staying[:1] + [path for path in same.paths if path not in staying]


def _member(path: str, stamp: Stamp, sha256: str, best: str) -> Member:
    return Member(
        date=date_of(path, stamp.modified, None),
        path=Path(path),
        id="",
        width=0,
        height=0,
        format=format_of(path) or Path(path).suffix[1:].lower(),
        size=stamp.size,
        modified=moment(stamp.modified),
        offline=False,
        sha256=sha256,
        relation="best" if path == best else "identical",
    )
