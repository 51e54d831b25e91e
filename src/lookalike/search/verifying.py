"""Compare pictures of a collection: each pair once, with files read in worker processes."""

import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from lookalike.catalogue.view import View
from lookalike.copies.model import COEFFICIENTS
from lookalike.copies.originals import Original
from lookalike.copies.verdict import GROUP_THRESHOLD, Verdict
from lookalike.copies.verify import VERSION, compare_files
from lookalike.cores import usable_cores
from lookalike.errors import StoreError, UnreadablePicture
from lookalike.pictures.picture import DECODER_VERSION
from lookalike.pictures.pool import POOL
from lookalike.pictures.pool.pool import PATIENCE_SECONDS
from lookalike.search.originals import AtHand
from lookalike.store.verdicts import Pair, Verdicts

_SECONDS_A_PAGE = 2


class Question(NamedTuple):
    """Two pictures at hand, and the verdict on their previews."""

    first: AtHand
    second: AtHand
    guess: Verdict


def verdicts_of(view: View) -> Verdicts:
    """The stored verdicts that today's way of deciding has made."""
    return Verdicts(view.database, _version())


def confirm(view: View, questions: Sequence[Question], trace: bool = False) -> list[Verdict | None]:
    """Judge pairs by their files, or recall how they were judged.

    Args:
        view: The collection, whose store keeps the verdicts.
        questions: The pairs.
        trace: Whether to find out, of those that may be grouped, which came first.

    Returns:
        A verdict for each; None where a file cannot be read.
    """
    store = verdicts_of(view)
    # The lower hash comes first, so that the outcome does not depend on who asks.
    swapped = [x.first.original.hash > x.second.original.hash for x in questions]
    asked = [
        Question(x.second, x.first, x.guess.reversed()) if is_swapped else x
        for x, is_swapped in zip(questions, swapped, strict=True)
    ]
    keys = [(x.first.content or 0, x.second.content or 0) for x in asked]
    held = store.get("files", keys)
    answers = [_recalled(held, key, trace) for key in keys]
    missing = [number for number, answer in enumerate(answers) if answer is None]
    new: dict[Pair, str] = {}
    for number, verdict in zip(
        missing, in_parallel(lambda x: _read(asked[x], trace), missing), strict=True
    ):
        answers[number] = verdict
        if verdict and all(keys[number]):
            new[keys[number]] = verdict.as_text()
    with suppress(StoreError):  # A full disk is no reason to withhold the answer.
        store.put("files", new)
    return [x.reversed() if x and turn else x for x, turn in zip(answers, swapped, strict=True)]


def in_parallel[T, U](function: Callable[[T], U], items: Sequence[T]) -> list[U]:
    """`function` of each item, with as many at once as there are cores for worker processes."""
    if len(items) < 2:
        return [function(item) for item in items]
    threads = ThreadPoolExecutor(usable_cores())
    try:
        return list(threads.map(function, items))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _recalled(held: Mapping[Pair, str], key: Pair, trace: bool) -> Verdict | None:
    if key not in held:
        return None
    verdict = Verdict.from_text(held[key])
    lacks_origin = trace and verdict.score >= GROUP_THRESHOLD and verdict.origin is None
    return None if lacks_origin else verdict


def _read(question: Question, trace: bool) -> Verdict | None:
    first, second = question.first.original, question.second.original
    seconds = PATIENCE_SECONDS + _SECONDS_A_PAGE * min(first.facts.frames, second.facts.frames)
    try:
        before = _stamps(first, second)
        verdict = POOL.run(compare_files, (first, second, question.guess, trace), seconds=seconds)
        return verdict if _stamps(first, second) == before else None
    except UnreadablePicture, OSError:
        return None


def _stamps(*originals: Original) -> list[int]:
    """A file that is written while it is read must leave no verdict under its old content."""
    return [os.stat(x.source).st_mtime_ns for x in originals if isinstance(x.source, str)]


@cache
def _version() -> int:
    return zlib.crc32(b"%d %d " % (VERSION, DECODER_VERSION) + COEFFICIENTS.read_bytes())
