"""What a plan is made from: identical files, groups of copies, or the user's own choice."""

import os
from collections.abc import Sequence
from pathlib import Path

from lookalike.arguments import FilePath, check_type, listed
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.library import Library
from lookalike.duplicates.cleaning.emptying import plan_emptying
from lookalike.duplicates.cleaning.planning import Choice, Judged, Lesser, Planner
from lookalike.duplicates.cleaning.plans import Plan
from lookalike.duplicates.finding import find_duplicates
from lookalike.duplicates.groups import Member
from lookalike.duplicates.identical import find_identical
from lookalike.duplicates.identical_groups import check_present, pictures_and_films
from lookalike.duplicates.marks import wanted_twins
from lookalike.errors import InputError
from lookalike.indexing.update import Progress
from lookalike.pictures.spelling import true_path
from lookalike.pictures.walk import is_within


def plan_cleaning(
    library: Library,
    exclude: Sequence[str] | None,
    copies: bool,
    keep: FilePath | Sequence[FilePath],
    chosen: Sequence[Sequence[PictureFile]] | None,
    empty: bool,
    progress: Progress,
) -> Plan:
    """Do the work of `Collection.clean`, whose arguments these are."""
    check_type("copies", copies, bool, "True or False")
    check_type("empty", empty, bool, "True or False")
    check_type("chosen", chosen, list | tuple | None, "lists of members")
    folders, kept = present_folders(library), _kept_paths(keep)
    if empty and (copies or kept or chosen is not None):
        raise InputError("empty takes all that is held; give it without copies, keep or chosen")
    if empty:
        return plan_emptying(folders, progress)
    planner = Planner(folders, list(map(Path, kept)))
    if chosen is None:
        _add_found(planner, library, exclude, copies, kept, progress)
    for files in chosen or ():
        planner.add(_chosen(listed("chosen", files, PictureFile, "lists of members")))
    return planner.plan()


def present_folders(library: Library) -> list[Path]:
    """Give a collection's folders, and raise an InputError for one that is not there now."""
    check_present(library.roots)
    return list(map(Path, library.roots))


def _kept_paths(keep: FilePath | Sequence[FilePath]) -> list[str]:
    """A mistyped name must not leave a folder unprotected."""
    paths = [true_path(path) for path in listed("keep", keep, str | os.PathLike, "paths")]
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"there is no folder {path} to keep")
    return paths


def _add_found(
    planner: Planner,
    library: Library,
    exclude: Sequence[str] | None,
    copies: bool,
    keep: Sequence[str],
    progress: Progress,
) -> None:
    outside = [path for path in keep if not any(is_within(path, x) for x in library.roots)]
    others = list(filter(os.path.isdir, outside))
    stamps = pictures_and_films(library.database, library.roots, exclude)
    stamps |= pictures_and_films(library.database, others)
    sizes = {path: stamp.size for path, stamp in stamps.items()}
    sizes |= {path: os.path.getsize(path) for path in outside if os.path.isfile(path)}
    if copies:
        view = (library.joined_with(others) if others else library).view()
        for group in find_duplicates(view, progress):
            if os.fspath(group.best) in stamps:
                planner.add(_judged_group([x for x in group if os.fspath(x) in stamps]))
    for same in find_identical(sizes, progress):
        files = [Judged(Path(path), same.size, same.sha256) for path in same.paths]
        marked = wanted_twins(library.database, bytes.fromhex(same.sha256), same.paths)
        planner.add(Choice(files), map(Path, marked))


def _judged_group(members: Sequence[Member]) -> Choice:
    best, *others = members
    equals, lesser = [_judged(best)], []
    for member in others:
        if member.same_as == best.path:
            equals.append(_judged(member))
        elif doubt := _doubt_about(member):
            lesser.append(Lesser(_judged(member), doubt, is_spare=False))
        else:
            lesser.append(_lesser(member, best, member.edit or "worse"))
    return Choice(equals, lesser)


def _doubt_about(copy: Member) -> str | None:
    if copy.companions:
        return f"it belongs with {copy.companions[0].name}"
    if not copy.only_worse:
        return f"it is not just worse: {copy.edit}"
    return None if copy.best_is_original else "it is not clear which is the original"


def _chosen(files: Sequence[PictureFile]) -> Choice:
    if not files:
        return Choice([])
    kept, *others = files
    return Choice([_judged(kept)], [_lesser(file, kept, "chosen") for file in others])


def _lesser(file: PictureFile, kept: PictureFile, reason: str) -> Lesser:
    if file.is_current and kept.is_current:
        return Lesser(_judged(file), reason, is_spare=True)
    return Lesser(_judged(file), "it or the kept file has changed since indexing", is_spare=False)


def _judged(file: PictureFile) -> Judged:
    return Judged(file.path, file.size, file.sha256)
