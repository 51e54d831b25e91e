"""The classic rules of fusion: (methods, rows) scores and (methods,) weights in, (rows,) out."""

from collections.abc import Callable

import numpy as np

from lookalike.arrays import Floats
from lookalike.ranking.normalising import ranks

RETRIEVED = 100
"""Every method scores every picture, so CombMNZ counts a method's first hundred as retrieved."""

_RANK_OFFSET = 60
"""The usual constant of reciprocal rank fusion. It keeps one first place from deciding all."""


def combsum(scores: Floats, weights: Floats) -> Floats:
    """The sum of the scores."""
    return np.asarray(weights @ scores)


def combmnz(scores: Floats, weights: Floats) -> Floats:
    """The sum of the scores, times the number of methods that retrieve the row.

    What no method retrieves follows the rest, in CombSUM's order.
    """
    total, votes = weights @ scores, (ranks(scores) <= RETRIEVED).sum(0)
    fused = total * votes
    return np.asarray(np.where(votes > 0, fused, total - total.max() + fused.min() - 1))


def combmin(scores: Floats, weights: Floats) -> Floats:
    """The least of the scores."""
    return np.asarray((weights[:, None] * scores).min(0))


def combmax(scores: Floats, weights: Floats) -> Floats:
    """The greatest of the scores."""
    return np.asarray((weights[:, None] * scores).max(0))


def borda(scores: Floats, weights: Floats) -> Floats:
    """The sum of points, of which the last place gets one and each better place one more."""
    return np.asarray(weights @ (scores.shape[1] + 1 - ranks(scores)))


def reciprocal_rank(scores: Floats, weights: Floats) -> Floats:
    """The sum of 1 / (60 + rank)."""
    return np.asarray(weights @ (1 / (_RANK_OFFSET + ranks(scores))))


RULES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "combsum": combsum,
    "combmnz": combmnz,
    "combmin": combmin,
    "combmax": combmax,
    "borda": borda,
    "rrf": reciprocal_rank,
    "weighted": combsum,
}
