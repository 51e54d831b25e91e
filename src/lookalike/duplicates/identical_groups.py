"""The identical files of some folders, read from the disk and not from the index."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lookalike.catalogue.dates import date_of
from lookalike.catalogue.files import identity, moment
from lookalike.duplicates.companions import Companions, kind_of
from lookalike.duplicates.groups import Group, Member
from lookalike.duplicates.identical import find_identical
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
    if both := set(folders) & set(against):
        raise InputError(f"{min(both)} is on both sides; leave out --against to look within it")
    stamps = pictures_and_films(database, folders, exclude) | pictures_and_films(database, against)

    def is_other(path: str | Path) -> bool:
        """Where one folder lies inside another, the innermost decides."""
        holders = [folder for folder in (*against, *folders) if is_within(str(path), folder)]
        return max(holders, key=len) in against

    groups, companions = [], Companions()
    for same in find_identical({x: stamps[x].size for x in stamps}, progress, is_other):
        # A file that is marked, or in another program's library, is the best or no member.
        marked = wanted_twins(database, bytes.fromhex(same.sha256), same.paths)
        staying = [path for path in same.paths if path in marked or library_of(path)]
        paths = staying[:1] + [path for path in same.paths if path not in staying]
        members = list(_members(paths, stamps, same.sha256, companions))
        first_on = {is_other(member.path): member.path for member in reversed(members)}
        if against and len(first_on) > 1:
            matched = (replace(x, match=first_on[not is_other(x.path)], score=1.0) for x in members)
            groups.append(Group(tuple(matched)))
        elif not against and len(members) > 1:
            groups.append(Group(tuple(members)))
    return sorted(groups, key=lambda group: (-group.spare_bytes, group.best.path))


def _members(
    paths: Sequence[str], stamps: Mapping[str, Stamp], sha256: str, companions: Companions
) -> Iterator[Member]:
    seen: set[object] = set()
    for path in paths:
        yield Member(
            path=Path(path),
            id="",
            width=0,
            height=0,
            format=format_of(path) or Path(path).suffix[1:].lower(),
            size=stamps[path].size,
            modified=moment(stamps[path].modified),
            date=date_of(path, stamps[path].modified, None),
            offline=False,
            sha256=sha256,
            relation="identical" if seen else "best",
            same_as=Path(paths[0]) if seen else None,
            companions=tuple(map(Path, companions.of(path))),
            is_link=identity(path) in seen,
            score=1.0 if seen else None,
        )
        seen.add(identity(path))
