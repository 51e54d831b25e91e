"""Describe a batch of files: each in a worker process, then all together in the calling one."""

from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

from lookalike.errors import InputError, LookalikeError, UnreadablePicture
from lookalike.indexing.describing import Recipe, Step
from lookalike.indexing.in_worker import Needs, describe_file
from lookalike.pictures.picture import Picture
from lookalike.pictures.pool import run_in_worker
from lookalike.store.description import Description


class Described(NamedTuple):
    """What became of one file. Both are set if only a user's descriptor or encoder failed."""

    description: Description | None
    error: Exception | None = None


def describe_files(paths: Sequence[str], recipe: Recipe, needs: Sequence[Needs]) -> list[Described]:
    """Compute what each file needs. Threads and clusters both run this.

    Raises:
        LookalikeError: If the fault lies with no file, as when the model is missing.
    """
    descriptions: dict[int, Description] = {}
    pictures: dict[int, Picture] = {}
    errors: dict[int, Exception] = {}
    squeeze = recipe.encoder.squeeze() if recipe.encoder and recipe.encoder.squeeze else None
    for number, path in enumerate(paths):
        try:
            descriptions[number], picture = run_in_worker(
                describe_file,
                path,
                needs[number],
                recipe.fingerprints,
                recipe.keypoint_side,
                squeeze,
            )
        except (UnreadablePicture, OSError, MemoryError) as error:
            errors[number] = error
        else:
            pictures |= {number: picture} if picture else {}
    for step in recipe.steps:
        batch = {
            number: picture
            for number, picture in pictures.items()
            if descriptions[number].outdates_others or step.gives & needs[number].fingerprints
        }
        for number, result in zip(batch, _attempt(step, list(batch.values())), strict=True):
            if isinstance(result, Exception):
                errors.setdefault(number, result)
            else:
                descriptions[number].values.update(result)
    return [Described(descriptions.get(number), errors.get(number)) for number in range(len(paths))]


def ends_the_run(error: Exception) -> bool:
    """Whether every other file would fail too, as when the model is missing or the disk full."""
    return isinstance(error, LookalikeError | CancelledError) and not isinstance(error, InputError)


def _attempt(step: Step, pictures: Sequence[Picture]) -> Sequence[Mapping[str, bytes] | Exception]:
    """If the batch fails, its pictures are tried one by one, so that only the culprit is lost."""
    try:
        return step.run(pictures) if pictures else []
    except Exception as error:
        if ends_the_run(error):
            raise
        if len(pictures) > 1:
            return [_attempt(step, [picture])[0] for picture in pictures]
        if isinstance(error, InputError):
            return [InputError(str(error))]
        return [InputError(f"the descriptor '{step.name}' failed on it: {error!r:.160}")]
