"""The contract that every method fulfils."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot


class Ranking(NamedTuple):
    """Rows, best first; their scores, never rising; and how much each descriptor counted."""

    rows: Rows
    scores: Floats
    weights: Mapping[str, float]


@runtime_checkable
class Ranker(Protocol):
    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """The best `k` of `candidates`; by default all of the snapshot's live rows.

        A shorter ranking is the start of a longer one, and ties break by `snapshot.order`.
        """
        ...


def best_first(
    snapshot: Snapshot, rows: Rows, scores: Floats, weights: Mapping[str, float], k: int | None
) -> Ranking:
    if k is not None and 0 < k < len(rows):
        near_top = scores >= np.partition(scores, -k)[-k]
        rows, scores = rows[near_top], scores[near_top]
    order = np.lexsort((snapshot.order[rows], -scores))[:k]
    return Ranking(rows[order], scores[order], weights)
