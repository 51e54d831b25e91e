"""The contract that every method fulfils."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot

GOOD_MATCH = 0.5
"""The confidence from which a hit counts as a good match."""


class Support(NamedTuple):
    """Evidence for a row that comes from no descriptor.

    Attributes:
        percentile: The share of the collection, from 0 to 100, that has no more of it.
        weight: Its share, from 0 to 1, of what decided the row's place.
    """

    percentile: float
    weight: float


class Note(NamedTuple):
    """What a ranker can say about one row, beside its score.

    Attributes:
        confidence: From 0 to 1, how likely the row is to be what was asked for.
        reason: One plain sentence that says what decided its place.
        box: Where the match lies: left, top, right and bottom, as shares of the picture's sides.
        page: The page or frame that matches, from 1.
        time: The moment of a film that matches, in seconds.
        support: Further evidence, by name.
    """

    confidence: float | None = None
    reason: str | None = None
    box: tuple[float, float, float, float] | None = None
    page: int | None = None
    time: float | None = None
    support: Mapping[str, Support] = MappingProxyType({})


def _no_note(row: int) -> Note:
    return Note()


class Ranking(NamedTuple):
    """What a ranker gives.

    Attributes:
        rows: Best first.
        scores: One for each row, never rising.
        weights: How much each descriptor counted.
        note: From one of `rows` to its `Note`. By default all notes are empty.
    """

    rows: Rows
    scores: Floats
    weights: Mapping[str, float]
    note: Callable[[int], Note] = _no_note


@runtime_checkable
class Ranker(Protocol):
    """A method of ranking. Any object with this `rank` method is one."""

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """Rank some rows of a collection for a query.

        A shorter ranking is the start of a longer one, and ties break by `snapshot.order`.

        Args:
            query: What to find.
            snapshot: The collection.
            candidates: The rows that may be ranked; by default all live ones.
            k: How many of the best to give; by default all.
        """
        ...


def best_first(
    snapshot: Snapshot, rows: Rows, scores: Floats, weights: Mapping[str, float], k: int | None
) -> Ranking:
    """Make a ranking from scores, with ties broken as every ranker breaks them.

    Args:
        snapshot: The collection.
        rows: Its rows that were scored, in any order.
        scores: One for each of `rows`; higher is better.
        weights: How much each descriptor counted.
        k: How many to keep; None for all.
    """
    if k is not None and 0 < k < len(rows):
        near_top = scores >= np.partition(scores, -k)[-k]
        rows, scores = rows[near_top], scores[near_top]
    order = np.lexsort((snapshot.order[rows], -scores))[:k]
    return Ranking(rows[order], scores[order], weights)
