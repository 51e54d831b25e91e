"""The rules that every move must pass, when it is planned and again just before it is made."""

import os
import stat
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lookalike.catalogue.files import identity
from lookalike.duplicates.cleaning.metadata import check_nothing_is_lost
from lookalike.duplicates.cleaning.refusals import Refusal
from lookalike.duplicates.cleaning.spares import Spare
from lookalike.duplicates.cleaning.survey import HOLDING, is_real, survey
from lookalike.duplicates.companions import Companions
from lookalike.duplicates.identical import sha256_of
from lookalike.duplicates.libraries import library_of


class Safeguards:
    """Knows which files may be moved, and which may stand in for them. Use one for each run.

    Args:
        folders: The folders to clean, by their real paths.
        keep: Folders and files to protect, by their real paths.
    """

    def __init__(self, folders: Sequence[Path], keep: Sequence[Path]) -> None:
        # Files are compared by identity, since one file can have many spellings.
        self._identity = cache(identity)
        self._folders, self._companions = folders, Companions()
        links = survey([*folders, *filter(Path.is_dir, keep)]).links
        self._linked = {identity(link): link for link in links}
        self._protected = set(map(identity, keep))
        self._protected |= {identity(link) for link in links if self.is_protected(link.parent)}

    def is_protected(self, path: Path) -> bool:
        """Tell whether the user asked to keep a file, or a folder that holds it."""
        return any(self._identity(each) in self._protected for each in (path, *path.parents))

    def check(self, spare: Spare) -> None:
        """Refuse a move that breaks any rule. The files' contents are left to `check_contents`."""
        kept = _kept(spare)
        self.check_may_go(spare.path)
        self.check_may_stand_in(kept)
        check_nothing_is_lost(spare.path, kept, spare.sha256 == spare.kept_sha256)

    def check_may_go(self, path: Path) -> None:
        """Refuse a file that must stay, whatever copies of it there are."""
        status = _status(path, "it")
        if not self.is_inside(path) or HOLDING in path.parts:
            raise Refusal("it lies outside the folder")
        if self.is_protected(path):
            raise Refusal("it is protected")
        if library := library_of(path):
            raise Refusal(f"it belongs to another program's library, {library.name}")
        if link := self._linked.get(identity(path)):
            raise Refusal(f"the link {link} leads to it")
        if status.st_nlink > 1:
            raise Refusal("it has another name, a hard link")
        if companions := self._companions.of(path):
            raise Refusal(f"it belongs with {os.path.basename(companions[0])}")

    def check_may_stand_in(self, kept: Path) -> None:
        """Refuse to rely on a file that the user did not name, or that a program may drop."""
        _status(kept, "the kept file")
        if HOLDING in kept.parts:
            raise Refusal("the kept file is itself held")
        if self.is_protected(kept):
            return
        if not self.is_inside(kept):
            raise Refusal("the kept file lies outside the folder")
        if library := library_of(kept):
            raise Refusal(f"the kept file belongs to another program's library, {library.name}")

    def is_inside(self, path: Path) -> bool:
        """Tell whether a path lies in one of the folders to clean."""
        return any(map(path.is_relative_to, self._folders))


def check_contents(spare: Spare, lying_at: Path) -> None:
    """Read both files whole, and refuse unless they are two real files, each as it was judged."""
    kept = _kept(spare)
    before = _stamps(lying_at, kept)
    if identity(lying_at) == identity(kept):
        raise Refusal("it and the kept file are one file")
    if sha256_of(kept) != spare.kept_sha256:
        raise Refusal("the kept file has changed")
    if sha256_of(lying_at) != spare.sha256:
        raise Refusal("it has changed")
    if _stamps(lying_at, kept) != before:
        raise Refusal("it or the kept file is being changed")


def _kept(spare: Spare) -> Path:
    if spare.kept is None:
        raise Refusal("the journal does not say which file was kept")
    return spare.kept


def _stamps(path: Path, kept: Path) -> list[tuple[int, ...]]:
    statuses = _status(path, "it"), _status(kept, "the kept file")
    return [(x.st_ino, x.st_size, x.st_mtime_ns, x.st_ctime_ns) for x in statuses]


def _status(path: Path, called: str) -> os.stat_result:
    if not os.path.lexists(path):
        raise Refusal(f"{called} is gone")
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode) or not is_real(path):
        raise Refusal(f"{called} is a link, lies behind one, or is no regular file")
    return status
