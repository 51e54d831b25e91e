"""Files that belong together: a RAW and its JPEG, a still and its film, a picture and its sidecar.

Cameras, phones and editors pair them by name within one folder, so that is all that is looked at.
"""

import os
import re
import unicodedata
from collections import defaultdict
from typing import Literal

from lookalike.pictures.formats import format_of

Kind = Literal["raw", "still", "film", "sidecar"]

_FILM_SUFFIXES = {"mp4", "m4v", "mov", "webm", "mkv", "avi", "3gp", "mts", "m2ts", "mpg", "wmv"}
# Pixel phones write PXL_1.RAW-01.COVER.jpg beside PXL_1.RAW-02.ORIGINAL.dng.
_PIXEL_PAIR = re.compile(r"\.raw-\d\d(\.[a-z]+)+$")


def kind_of(path: str | os.PathLike[str]) -> Kind:
    """Tell what a file is by its name. Whatever is no picture and no film may be a sidecar.

    Example:
        >>> [kind_of(name) for name in ("a.CR2", "a.jpg", "a.mov", "a.jpg.xmp")]
        ['raw', 'still', 'film', 'sidecar']
    """
    if os.path.splitext(path)[1][1:].lower() in _FILM_SUFFIXES:
        return "film"
    format = format_of(path)
    return "sidecar" if format is None else "raw" if format == "raw" else "still"


def are_companions(first: str | os.PathLike[str], second: str | os.PathLike[str]) -> bool:
    """Tell from two paths alone whether the files belong together. Neither is the other's spare.

    Example:
        >>> are_companions("2008/IMG_1.CR2", "2008/img_1.jpg")
        True
        >>> are_companions("2008/IMG_1.png", "2008/IMG_1.jpg")
        False
    """
    (folder, name), (other_folder, other_name) = os.path.split(first), os.path.split(second)
    if folder != other_folder or kind_of(name) == kind_of(other_name):
        return False
    return not _keys(name).isdisjoint(_keys(other_name))


class Companions:
    """Finds the companions of files on disk. It lists each folder once, so use one for each run."""

    def __init__(self) -> None:
        self._names_by_key: dict[str, dict[str, list[str]]] = {}

    def of(self, path: str | os.PathLike[str]) -> list[str]:
        """List the paths of the files that belong with `path`, in order of name.

        Raises:
            OSError: The file's folder cannot be listed.
        """
        folder, name = os.path.split(path)
        if folder not in self._names_by_key:
            self._names_by_key[folder] = _listed_by_key(folder)
        named_alike = {x for key in _keys(name) for x in self._names_by_key[folder].get(key, ())}
        others = sorted(x for x in named_alike if kind_of(x) != kind_of(name))
        return [os.path.join(folder, other) for other in others]


def _listed_by_key(folder: str) -> dict[str, list[str]]:
    names = defaultdict(list)
    with os.scandir(folder or os.curdir) as entries:
        for entry in entries:
            if not entry.is_dir():
                for key in _keys(entry.name):
                    names[key].append(entry.name)
    return names


def _keys(name: str) -> set[str]:
    """The stems under which a file pairs with others."""
    name = unicodedata.normalize("NFC", name).casefold()
    stem = os.path.splitext(name)[0]
    stems = {stem}
    if kind_of(name) == "sidecar":
        # It may hold a whole file name, as in a.jpg.xmp and a.jpg.supplemental-metadata.json.
        while "." in stem.lstrip("."):
            whole_name, stem = stem, os.path.splitext(stem)[0]
            if kind_of(whole_name) != "sidecar":
                stems.add(stem)
    return {_PIXEL_PAIR.sub("", stem) for stem in stems}
