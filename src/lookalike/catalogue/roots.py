"""The folders that a user names, and how the store knows them."""

import os
from collections.abc import Sequence

from lookalike.arguments import FilePath
from lookalike.errors import InputError
from lookalike.pictures.spelling import true_path
from lookalike.pictures.walk import is_away, is_within
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Folders, Scope


def real_paths(folders: Sequence[FilePath]) -> list[str]:
    """The folders in the order given, as absolute paths without links.

    Raises:
        InputError: If there are none, or one is no path.
    """
    if not folders or not all(map(_is_path, folders)):
        raise InputError("name one or more folders, each as a path")
    return [true_path(folder) for folder in folders]


def outermost(paths: Sequence[str]) -> list[str]:
    """The paths that lie in none of the others, sorted."""
    paths = sorted(set(paths))
    return [p for p in paths if not any(p != other and is_within(p, other) for other in paths)]


def scopes_of(database: Database, roots: Sequence[str]) -> list[Scope]:
    """Where the store keeps each root that is indexed, itself or as part of a folder above it."""
    return [scope for root in roots if (scope := Folders(database).scope(root))]


def check_roots(database: Database, roots: Sequence[str]) -> None:
    """Raise an InputError for a root that is neither a folder nor known, and so merely offline."""
    for root in roots:
        if os.path.isdir(root):
            continue
        if os.path.exists(root):
            raise InputError(f"{root} is a file, not a folder")
        scope = Folders(database).scope(root)
        if not scope or (scope.is_subfolder and not Files(database).any_below(root)):
            raise InputError(f"there is no folder {root}")


def away_folders(scopes: Sequence[Scope]) -> list[str]:
    """The roots, mount points and linked folders that are offline now."""
    away = [scope.path for scope in scopes if not os.path.isdir(scope.path)]
    for folder in (scope.folder for scope in scopes):
        anchors = {folder.path: ""} | folder.anchors
        away += [path for path, anchor in anchors.items() if is_away(path, anchor, folder.path)]
    return away


def is_offline(scope: Scope) -> bool:
    """Whether all of a scope is out of reach."""
    return any(is_within(scope.path, folder) for folder in away_folders([scope]))


def _is_path(folder: object) -> bool:
    text = os.fspath(folder) if isinstance(folder, str | os.PathLike) else None
    return isinstance(text, str) and text != "" and "\0" not in text
