"""Put held files back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lookalike.duplicates.cleaning import holding
from lookalike.duplicates.cleaning.refusals import attempt
from lookalike.duplicates.cleaning.spares import Outcome
from lookalike.duplicates.cleaning.survey import survey


def restore_files(folders: Sequence[Path], run: str | None) -> Outcome:
    """Put back the files of one run, or of all from the latest on. Nothing is overwritten."""
    with holding.one_at_a_time():
        files = [file for file in holding.held_files(folders) if run in (None, file.run)]
        files.sort(key=lambda file: file.run, reverse=True)
        back, left = attempt(lambda file: holding.rename(file.held_at, file.path), files)
        holding.tidy(survey(folders).holdings)
    still_held = (replace(x, reason=f"{x.reason}; it is held at {x.held_at}") for x in left)
    return Outcome(files=back, left=tuple(still_held))
