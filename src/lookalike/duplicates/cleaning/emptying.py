"""Hand held files to the system's trash."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lookalike.duplicates.cleaning import holding
from lookalike.duplicates.cleaning.metadata import check_nothing_is_lost
from lookalike.duplicates.cleaning.plans import Plan
from lookalike.duplicates.cleaning.refusals import attempt
from lookalike.duplicates.cleaning.safeguards import check_contents
from lookalike.duplicates.cleaning.spares import Held, Outcome
from lookalike.duplicates.cleaning.survey import survey
from lookalike.errors import InputError
from lookalike.indexing.update import Progress


@dataclass(frozen=True, kw_only=True)
class EmptyingPlan(Plan):
    """A plan to hand held files to the trash."""

    files: tuple[Held, ...]

    def apply(self, *, progress: Progress | None = None) -> Outcome:
        """Move the files. See `Plan.apply`."""
        with holding.one_at_a_time():
            try:
                trashed, left = attempt(_trash, self.files, progress)
            finally:
                holding.tidy(survey(self.folders).holdings)
        return Outcome(files=trashed, left=left + self.left)


def plan_emptying(folders: Sequence[Path], progress: Progress) -> EmptyingPlan:
    """Plan to trash each held file whose kept file is still in place, and as it was."""
    files, left = attempt(_check, _with_last_kept(holding.held_files(folders)), progress)
    return EmptyingPlan(folders=tuple(folders), files=files, left=left)


def _with_last_kept(files: Sequence[Held]) -> list[Held]:
    """A kept file that a later run has moved hands its duty on to the one kept then."""
    later: dict[tuple[Path | None, str], Held] = {}
    resolved = []
    for file in reversed(files):
        heir = later.get((file.kept, file.kept_sha256))
        if heir and file.kept and not file.kept.exists():
            file = replace(file, kept=heir.kept, kept_sha256=heir.kept_sha256)
        later[file.path, file.sha256] = file
        resolved.append(file)
    return resolved[::-1]


def _check(file: Held) -> None:
    check_contents(file, file.held_at)
    assert file.kept, "check_contents refuses a file without one"
    check_nothing_is_lost(file.held_at, file.kept, file.sha256 == file.kept_sha256)


def _trash(file: Held) -> None:
    from send2trash import TrashPermissionError, send2trash

    _check(file)
    try:
        send2trash(file.held_at)
    except TrashPermissionError as error:
        raise InputError(
            f"the drive of {file.path} has no trash that can take it; it is still held, and "
            "`lookalike restore` puts it back"
        ) from error
