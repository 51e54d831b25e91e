"""Find files with the same bytes. That needs no index, and most files are never opened."""

import hashlib
import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from lookalike.catalogue.files import identity
from lookalike.indexing.update import Progress

_HEAD_BYTES = 1 << 16
"""Files of one size nearly always differ this early, unless they are the same throughout."""
_NAME_OF_A_COPY = re.compile(r"\(\d+\)$|\b(copy|kopie|copie|copia|conflicted)\b", re.IGNORECASE)
"""As file managers, browsers and sync programs name a second file."""


class IdenticalFiles(NamedTuple):
    """Two or more files with the same bytes.

    Attributes:
        paths: The files, the likely original first.
        size: The bytes of each.
        sha256: Their hash, in hexadecimal.
    """

    paths: tuple[str, ...]
    size: int
    sha256: str


def find_identical(
    sizes: Mapping[str, int],
    progress: Progress,
    side_of: Callable[[str], bool] = lambda path: False,
) -> list[IdenticalFiles]:
    """Group files by size, then by their first bytes, and then by all their bytes.

    Several links to one file count as one.

    Args:
        sizes: The size of each file, by its path. Empty and unreadable files are passed over.
        progress: Called with the number of files compared, and of those that share a size.
        side_of: Where two folders are compared, a link on one side counts as a file of its own.
    """
    candidates = _sharing(filter(sizes.get, sorted(sizes)), sizes.get)
    done, total = 0, sum(map(len, candidates.values()))
    found = []
    for same_size in candidates.values():
        for same_head in _sharing(_without_links(same_size, side_of), _head_hash).values():
            for sha256, same in _sharing(same_head, sha256_of).items():
                paths = tuple(_likely_original_first(same))
                found.append(IdenticalFiles(paths, sizes[same[0]], str(sha256)))
        done += len(same_size)
        progress(done, total)
    return found


def sha256_of(path: str | os.PathLike[str]) -> str:
    """Read a whole file and give its hash, in hexadecimal."""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _head_hash(path: str) -> bytes:
    with open(path, "rb") as stream:
        return hashlib.sha256(stream.read(_HEAD_BYTES)).digest()


def _sharing(paths: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    """The paths by their key, where two or more have it."""
    paths = list(paths)
    by_key = defaultdict(list)
    for path in paths if len(paths) > 1 else ():
        try:
            value = key(path)
        except OSError:
            continue
        by_key[value].append(path)
    return {value: same for value, same in by_key.items() if len(same) > 1}


def _without_links(paths: Iterable[str], side_of: Callable[[str], bool]) -> list[str]:
    """One name for each file: its real one, if that is among them."""
    by_identity: dict[object, str] = {}
    for path in sorted(paths, key=lambda path: os.path.realpath(path) != path):
        by_identity.setdefault((identity(path), side_of(path)), path)
    return list(by_identity.values())


def _likely_original_first(paths: Iterable[str]) -> list[str]:
    """Order identical files: names that say "copy" last, and otherwise the oldest first."""

    def order(path: str) -> tuple[bool, float, int, str]:
        try:
            modified = os.stat(path).st_mtime
        except OSError:
            modified = math.inf
        return bool(_NAME_OF_A_COPY.search(Path(path).stem)), modified, len(path), path

    return sorted(paths, key=order)
