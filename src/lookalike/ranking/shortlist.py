"""The cheap first stage: the rows nearest to a query, by a scan or through the index."""

from collections.abc import Mapping

import numpy as np

from lookalike.arrays import Rows
from lookalike.ranking.neighbours import measured, nearest
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import Direct, stacked

SCANNED = 20_000
"""Up to this many rows, words and filtered searches scan them all: it is exact, and quick."""

_SPARE = 2
"""The index is asked for this many times the rows that are wanted, as its order is rough."""
_SPARE_FOR_WORDS = 4
"""Words lie far from all pictures, where the index is rougher."""


def shortlist(
    query: Query,
    snapshot: Snapshot,
    base: Mapping[str, float],
    count: int,
    candidates: Rows | None = None,
) -> Rows:
    """The `count` rows nearest to the query by direct evidence alone, nearest first.

    Args:
        query: What to find.
        snapshot: The collection.
        base: The weights of the descriptors to measure by.
        count: How many rows.
        candidates: The rows to choose from; by default all live ones.
    """
    rows = _proposed(query, snapshot, base, count, candidates)
    if len(query.likes) == 1 and not query.hints and not query.unlikes:
        logs = measured(snapshot, base, stacked(query.likes, list(base)), rows)[0]
        return rows[nearest(logs, count)]
    return rows[nearest(-Direct(query, snapshot, base).scores(rows), count)]


def _proposed(
    query: Query, snapshot: Snapshot, base: Mapping[str, float], count: int, candidates: Rows | None
) -> Rows:
    """The rows that the index proposes, or all that are allowed where it cannot serve."""
    rows, index = snapshot.live if candidates is None else candidates, snapshot.index
    is_small = len(rows) <= SCANNED and (candidates is not None or query.hints)
    is_indexed = list(base) == list(snapshot.base) and list(query.hints) in ([], list(base))
    if index is None or is_small or not is_indexed:
        return rows
    count = count * len(snapshot.live) // len(rows)  # A filter takes its share of them.
    found = []
    if query.likes:
        found.append(index.shortlist(stacked(query.likes, snapshot.base), _SPARE * count).ravel())
    if query.hints:
        found.append(index.along(query.hints, _SPARE_FOR_WORDS * count).ravel())
    proposed = np.unique(np.concatenate(found))
    proposed = proposed[(proposed >= 0) & snapshot.alive[proposed]]
    if candidates is not None:
        proposed = proposed[np.isin(proposed, candidates)]
    # A filter may leave out all that lies near the query.
    is_enough = len(proposed) * len(snapshot.live) >= count * len(rows)
    return proposed if is_enough else rows
