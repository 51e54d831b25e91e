"""Choose which file of each group to keep, and which may go."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lookalike.duplicates.cleaning.metadata import attributes_of
from lookalike.duplicates.cleaning.plans import HoldingPlan
from lookalike.duplicates.cleaning.refusals import Refusal, attempt
from lookalike.duplicates.cleaning.safeguards import Safeguards
from lookalike.duplicates.cleaning.spares import Spare


class Judged(NamedTuple):
    """A file, with the size and hash that it had when it was compared."""

    path: Path
    size: int
    sha256: str


class Lesser(NamedTuple):
    """A file that differs from the best of its group.

    Attributes:
        file: The file.
        reason: Why it is spare, or why it is not.
        is_spare: Whether nothing of worth would go with it.
    """

    file: Judged
    reason: str
    is_spare: bool


class Choice(NamedTuple):
    """A group of duplicates, as cleaning sees it.

    Attributes:
        equals: Files of which any one will do, in order of preference.
        lesser: The other files.
    """

    equals: Sequence[Judged]
    lesser: Sequence[Lesser] = ()


class Planner:
    """Gathers groups into a plan in which no kept file is itself moved.

    Args:
        folders: The folders to clean, by their real paths.
        keep: Folders and files to protect and to prefer, by their real paths.
    """

    def __init__(self, folders: Sequence[Path], keep: Sequence[Path]) -> None:
        self._folders, self._keep = tuple(folders), tuple(keep)
        self._safeguards = Safeguards(folders, keep)
        self._moves: dict[Path, Spare] = {}
        self._left: dict[Path, Spare] = {}
        self._relied_on: set[Path] = set()

    def add(self, choice: Choice, wanted: Iterable[Path] = ()) -> None:
        """Plan one group. What was planned for a file before stands.

        Args:
            choice: The group.
            wanted: Files that the user marked as no duplicates.
        """
        equals = [file for file in choice.equals if file.path not in self._moves]
        if not equals:
            return
        staying = {*wanted} | {file.path for file in equals if file.path in self._relied_on}
        kept = min(equals, key=lambda file: self._reluctance(file.path, staying))
        staying.add(kept.path)
        others = [Lesser(file, "identical", True) for file in equals]
        for file, reason, is_spare in (*others, *choice.lesser):
            if file.path in self._moves or file.path in self._relied_on or file.path in staying:
                continue
            spare = _spare(file, kept, reason)
            moves, left = attempt(self._safeguards.check, [spare]) if is_spare else ((), (spare,))
            if moves:
                self._moves[file.path] = spare
                self._relied_on.add(kept.path)
            elif self._safeguards.is_inside(file.path):
                self._left[file.path] = left[0]

    def plan(self) -> HoldingPlan:
        """Give the plan for all groups so far."""
        left = self._left.keys() - self._moves.keys()
        return HoldingPlan(
            folders=self._folders,
            keep=self._keep,
            files=tuple(sorted(self._moves.values(), key=lambda x: (x.kept, x.path))),
            left=tuple(self._left[path] for path in sorted(left)),
        )

    def _reluctance(self, path: Path, staying: set[Path]) -> tuple[bool, ...]:
        """Keep a protected file, else one that must stay anyway, else a tagged one."""
        return (
            not _passes(self._safeguards.check_may_stand_in, path),
            not self._safeguards.is_protected(path),
            path not in staying and _passes(self._safeguards.check_may_go, path),
            not (_passes(attributes_of, path) and attributes_of(path)),
        )


def _spare(file: Judged, kept: Judged, reason: str) -> Spare:
    return Spare(
        path=file.path,
        kept=kept.path,
        size=file.size,
        reason=reason,
        sha256=file.sha256,
        kept_sha256=kept.sha256,
    )


def _passes(check: Callable[[Path], object], path: Path) -> bool:
    try:
        check(path)
    except Refusal, OSError:
        return False
    return True
