"""Try a step on each file, and keep the reason wherever it is refused."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lookalike.duplicates.cleaning.spares import Spare
from lookalike.indexing.update import Progress


class Refusal(Exception):
    """A file must stay where it is. The message says why."""


def attempt[S: Spare](
    step: Callable[[S], object], files: Sequence[S], progress: Progress | None = None
) -> tuple[tuple[S, ...], tuple[S, ...]]:
    """Give the files for which `step` went through, and the others with their reasons."""
    passed, left = [], []
    for done, file in enumerate(files, 1):
        try:
            step(file)
            passed.append(file)
        except Refusal as refusal:
            left.append(replace(file, reason=str(refusal)))
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            left.append(replace(file, reason=f"{cause}: {error.filename or file.path}"))
        if progress:
            progress(done, len(files))
    return tuple(passed), tuple(left)
