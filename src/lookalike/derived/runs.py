"""A growing set of 64-bit numbers, kept as a few sorted runs so that little is sorted twice."""

import numpy as np

from lookalike.arrays import Array
from lookalike.store.arrays import Draft, Generation

_GROWTH = 4
"""A run is merged into the one before it unless that is this many times as long."""
_LONGEST = 32_000_000
"""No merge makes a longer run, which bounds the memory that one takes."""


def runs_of(generation: Generation, name: str) -> list[Array]:
    """The sorted runs, oldest first."""
    return [generation[f"{name}:{n}"] for n in range(generation.notes.get(f"{name} runs", 0))]


def add_to_runs(draft: Draft, name: str, numbers: Array) -> None:
    """Add numbers in any order."""
    runs, merged = runs_of(draft, name), [numbers]
    length = len(numbers)
    while runs and len(runs[-1]) <= _GROWTH * length and len(runs[-1]) + length <= _LONGEST:
        merged.append(runs.pop())
        length += len(merged[-1])
    run = np.concatenate(merged)
    run.sort()
    drop_runs(draft, name, len(runs))
    draft.append(f"{name}:{len(runs)}", run)
    draft.notes[f"{name} runs"] = len(runs) + 1


def drop_runs(draft: Draft, name: str, kept: int = 0) -> None:
    """Drop all but the first `kept` runs."""
    for number in range(kept, draft.notes.pop(f"{name} runs", 0)):
        draft.drop(f"{name}:{number}")
