"""One spelling for a path that a file system accepts in several."""

import os
import unicodedata
from contextlib import suppress


def true_path(path: str | os.PathLike[str]) -> str:
    """The absolute path without `~` or links, in the case and accents that the disk has stored.

    So `~/pictures` gives `~/Pictures` where the file system takes both for one folder. Parts that
    do not exist stay as they are.
    """
    return _as_stored(os.path.realpath(os.path.expanduser(path)))


def _as_stored(path: str) -> str:
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = _as_stored(parent)
    with suppress(OSError):
        names = os.listdir(parent)
        if name not in names and os.path.exists(path):
            name = next((other for other in names if _folded(other) == _folded(name)), name)
    return os.path.join(parent, name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
