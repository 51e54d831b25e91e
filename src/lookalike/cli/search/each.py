"""Search for many examples, each on its own, and print the hits as they come."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookalike.cli.terminal import print_bytes, progress_bar, say
from lookalike.errors import InputError, UnreadablePicture
from lookalike.reports.hit_notes import is_weak
from lookalike.reports.text import counted

if TYPE_CHECKING:
    from lookalike import Collection, Hit

_BATCH = 32
"""Enough to fill the encoder's batches, and few enough that results start soon."""


def print_each(
    collection: Collection, examples: Sequence[Path], arguments: Mapping[str, Any], csv: bool
) -> None:
    """Print one line of JSON for each example, or one row of CSV for each hit.

    An example that cannot be read is named on stderr, and gets an `error` and no hits.

    Args:
        collection: Where to look.
        examples: What to look for.
        arguments: The keyword arguments of `Collection.search`.
        csv: Whether to print CSV.

    Raises:
        InputError: None of the examples could be read.
    """
    from lookalike.reports.spreadsheet import HIT_COLUMNS, as_csv, hit_rows

    if csv:
        print_bytes(as_csv([HIT_COLUMNS]))
    failures = unmatched = 0
    with progress_bar("Searching", shown=not sys.stdout.isatty()) as progress:
        for start in range(0, len(examples), _BATCH):
            batch = examples[start : start + _BATCH]
            for example, hits, error in _search(collection, batch, arguments):
                line = {"example": str(example), "hits": [hit.as_dict() for hit in hits]}
                if error:
                    failures, line["error"] = failures + 1, error
                    say(f"Skipped {example}: {error}")
                else:
                    unmatched += all(map(is_weak, hits))
                rows = hit_rows(hits, str(example))
                print_bytes(as_csv(rows) if csv else f"{json.dumps(line)}\n".encode())
            progress(start + len(batch), len(examples))
    if unmatched:
        say(f"There is no good match for {unmatched:,} of {counted(len(examples), 'example')}.")
    if not examples:
        say("There are no examples.")
    elif failures == len(examples):
        raise InputError("none of the examples could be read")


def _search(
    collection: Collection, batch: Sequence[Path], arguments: Mapping[str, Any]
) -> Iterator[tuple[Path, list[Hit], str]]:
    """A batch that fails is halved until the examples at fault stand alone."""
    try:
        results = collection.search_each(batch, **arguments)
    except UnreadablePicture as error:
        if len(batch) == 1:
            yield batch[0], [], str(error)
        else:
            yield from _search(collection, batch[: len(batch) // 2], arguments)
            yield from _search(collection, batch[len(batch) // 2 :], arguments)
    else:
        yield from ((example, hits, "") for example, hits in zip(batch, results, strict=True))
