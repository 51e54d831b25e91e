"""Copy the hits of a search into a folder, under names that sort by rank."""

import os
import shutil
from itertools import count
from pathlib import Path

_NAME_BYTES = 230
"""File systems allow 255; the rest is for the ending and a counter."""


def copy_ranked(source: Path, folder: Path, rank: int, total: int) -> Path:
    """Copy a file as `01-name.jpg`, or as `01-name-2.jpg` where that is taken.

    Nothing is overwritten, and a copy that fails half-way is removed.

    Args:
        source: The file. The copy keeps its modification time.
        folder: Where the copy goes. It is made if it is missing.
        rank: The file's place, from 1.
        total: The last place, which sets the number of digits.

    Returns:
        The copy's path.
    """
    stem = f"{rank:0{max(2, len(str(total)))}}-{source.stem}"
    while len(os.fsencode(stem)) > _NAME_BYTES:
        stem = stem[:-1]
    folder.mkdir(parents=True, exist_ok=True)
    target = _claim(folder, stem, source.suffix)
    try:
        shutil.copyfile(source, target)
    except BaseException:
        target.unlink()
        raise
    status = source.stat()
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _claim(folder: Path, stem: str, suffix: str) -> Path:
    """Create an empty file under the first free name. A link, even a broken one, is not free."""
    numbers, target = count(2), folder / f"{stem}{suffix}"
    while True:
        try:
            target.touch(exist_ok=False)
            return target
        except FileExistsError:
            target = folder / f"{stem}-{next(numbers)}{suffix}"
