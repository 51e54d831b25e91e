"""Move rows up in a ranking, on evidence that its ranker does not have."""

from collections.abc import Mapping

import numpy as np

from lookalike.ranking.copies_first import LEAST_COPY_SCORE
from lookalike.ranking.ranker import Ranking

LEAST_DEPTH = 100
"""A stage looks at least this far down, so that the first hits do not depend on `k`."""


def lifted(ranking: Ranking, places: Mapping[int, int], k: int | None) -> Ranking:
    """The same ranking with some rows moved up, or put in.

    No row moves down, except to make room, and none passes a verified copy. A moved row's score
    lies between those of its new neighbours.

    Args:
        ranking: It need not hold the rows that are to move.
        places: For each row, how many of the ranking's rows go before it. Rows with the same place
            keep the mapping's order.
        k: How many rows to keep; None for all.
    """
    rows, scores = ranking.rows.tolist(), ranking.scores
    now = {row: place for place, row in enumerate(rows)}
    copies = int(np.sum(scores >= LEAST_COPY_SCORE)) if scores.max(initial=0) <= 1 else 0
    wanted = {row: max(place, copies) for row, place in places.items()}
    moved = {row: place for row, place in wanted.items() if place <= now.get(row, len(rows) - 1)}
    if not moved:
        return ranking._replace(rows=ranking.rows[:k], scores=scores[:k])
    keys = {
        row: place - 1 + n / (len(moved) + 1) for n, (row, place) in enumerate(moved.items(), 1)
    }
    order = sorted((now | keys).items(), key=lambda entry: entry[1])[:k]
    ceiling = max(scores[0], LEAST_COPY_SCORE)
    levels = np.interp([key for _, key in order], range(-1, len(rows)), [ceiling, *scores])
    if copies:
        levels[copies:] = np.minimum(levels[copies:], np.nextafter(LEAST_COPY_SCORE, 0))
    return ranking._replace(rows=np.array([row for row, _ in order]), scores=levels)
