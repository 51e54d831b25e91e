"""Plans, and carrying them out."""

import os
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lookalike.duplicates.cleaning import holding
from lookalike.duplicates.cleaning.refusals import Refusal, attempt
from lookalike.duplicates.cleaning.safeguards import Safeguards, check_contents
from lookalike.duplicates.cleaning.spares import Outcome, Spare
from lookalike.indexing.update import Progress
from lookalike.records import Record


@dataclass(frozen=True, kw_only=True)
class Plan(Record, ABC):
    """What `Collection.clean` would do. Nothing happens until `apply` is called.

    Attributes:
        folders: The folders that are cleaned.
        files: The files to move. `dataclasses.replace(plan, files=...)` gives a plan for fewer.
        left: Duplicates that stay, each with the reason.
    """

    folders: tuple[Path, ...]
    files: tuple[Spare, ...]
    left: tuple[Spare, ...]

    @property
    def bytes(self) -> int:
        """The size of `files`, which is free once they have left the trash."""
        return sum(file.size for file in self.files)

    def as_dict(self) -> dict[str, object]:
        """Give the fields and `bytes`, ready for JSON."""
        return super().as_dict() | {"bytes": self.bytes}

    @abstractmethod
    def apply(self, *, progress: Progress | None = None) -> Outcome:
        """Carry the plan out. Each file and its kept file are read and checked just before.

        A file that fails a check or cannot be moved stays, and the others go on. The index is not
        touched: the next update brings it up to date.

        Args:
            progress: Called with the number of files dealt with, and their total.

        Returns:
            What was moved; and what was not, and why, with the plan's own `left` last.

        Raises:
            InputError: Held files were to go to the trash, and their drive has none.
        """


@dataclass(frozen=True, kw_only=True)
class HoldingPlan(Plan):
    """A plan to move spare files into the holding folder.

    Attributes:
        keep: The folders and files that are protected.
    """

    keep: tuple[Path, ...]

    def apply(self, *, progress: Progress | None = None) -> Outcome:
        """Move the files. See `Plan.apply`."""
        with holding.one_at_a_time():
            run = _Run(self.files, self.folders, Safeguards(self.folders, self.keep))
            try:
                moved, left = attempt(run.hold, self.files, progress)
            finally:
                holding.tidy(run.started)
        return Outcome(files=moved, left=left + self.left, run=run.name if moved else None)


class _Run:
    def __init__(
        self, spares: Sequence[Spare], folders: Sequence[Path], safeguards: Safeguards
    ) -> None:
        self.name, self._safeguards = holding.new_run(), safeguards
        self.started: set[Path] = set()
        self._holding_for = cache(lambda path: holding.holding_for(path, folders))
        self._spares_for: dict[Path, list[Spare]] = defaultdict(list)
        for spare in spares:
            with suppress(OSError):  # The same error will be this file's reason to stay.
                self._spares_for[self._holding_for(spare.path)].append(spare)

    def hold(self, spare: Spare) -> None:
        self._safeguards.check(spare)
        folder = self._holding_for(spare.path)
        if folder not in self.started:
            holding.write_journal(folder, self.name, self._spares_for[folder])
            self.started.add(folder)
        held_at = holding.place_in(folder, self.name, spare.path)
        check_contents(spare, spare.path)
        holding.rename(spare.path, held_at)
        # A share that is mounted twice shows one file as two, each with an identity of its own.
        if not _can_be_opened(spare.kept):
            holding.rename(held_at, spare.path)
            raise Refusal("the kept file went away with it, so it was put back")


def _can_be_opened(path: Path | None) -> bool:
    try:
        os.close(os.open(path or "", os.O_RDONLY))
    except OSError:
        return False
    return True
