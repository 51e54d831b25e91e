"""Folders that belong to another program, whose catalogue breaks if a file is taken out."""

import os
from pathlib import Path

_SUFFIXES = {
    ".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary",  # Apple's photos
    ".imovielibrary", ".theater", ".fcpbundle", ".tvlibrary", ".musiclibrary",  # and its media
    ".lrdata", ".lrlibrary", ".lrcat-data",  # Lightroom
    ".cocatalog",  # Capture One
    ".library",  # Eagle
    ".app", ".bundle", ".framework", ".imageset", ".appiconset",  # programs and their assets
    ".rtfd", ".key", ".pages", ".numbers",  # documents that are folders
}  # fmt: skip
_NAMES = {"iphoto library", "captureone", "lightroom cc"}
_MARKER = ".immich"
"""Immich leaves this file in each folder that it manages."""


def library_of(path: str | os.PathLike[str]) -> Path | None:
    """Find the other program's library that holds a file, also behind a link.

    Args:
        path: The file. It need not exist.

    Returns:
        The library's folder, or None for a file in ordinary folders.
    """
    for folder in (*Path(path).parents, *Path(os.path.realpath(path)).parents):
        named = folder.suffix.lower() in _SUFFIXES or folder.name.lower() in _NAMES
        if named or os.path.lexists(folder / _MARKER):
            return folder
    return None
