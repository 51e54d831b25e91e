"""Look through folders, hidden and excluded parts too, for links and for holding folders."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

HOLDING = ".lookalike-held"
"""The name of a holding folder."""


class Survey(NamedTuple):
    """What lies in some folders, beside pictures.

    Attributes:
        links: Symbolic links and junctions, to files and to folders.
        holdings: Holding folders, also those of the folders' parents.
    """

    links: list[Path]
    holdings: list[Path]


def survey(folders: Iterable[Path]) -> Survey:
    """Survey folders that are named by their real paths. No link is followed."""
    pending = list(folders)
    above = {parent / HOLDING for folder in pending for parent in folder.parents}
    links, holdings = [], {path for path in above if os.path.isdir(path) and is_real(path)}
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_symlink() or (entry.is_dir() and not is_real(entry)):
                    links.append(Path(entry))
                elif entry.is_dir() and entry.name == HOLDING:
                    holdings.add(Path(entry))
                elif entry.is_dir():
                    pending.append(Path(entry))
    return Survey(links, sorted(holdings))


def is_real(path: str | os.PathLike[str]) -> bool:
    """Tell whether an absolute path is no link and leads through none. It need not exist."""
    return Path(os.path.realpath(path)) == Path(path)
