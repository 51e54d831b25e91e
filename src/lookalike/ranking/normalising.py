"""Put several methods' scores on one scale. Each function maps (methods, rows) to the same."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from lookalike.arrays import Floats

Normalisation = Literal["min-max", "z-score", "rank"]


def min_max(scores: Floats) -> Floats:
    """The worst score becomes 0 and the best 1."""
    span = np.ptp(scores, axis=1, keepdims=True)
    return np.asarray((scores - scores.min(1, keepdims=True)) / np.maximum(span, 1e-12))


def z_score(scores: Floats) -> Floats:
    """Standard deviations above the mean."""
    deviation = np.maximum(scores.std(1, keepdims=True), 1e-12)
    return np.asarray((scores - scores.mean(1, keepdims=True)) / deviation)


def ranks(scores: Floats) -> Floats:
    """1 for the best. Equal scores share the best rank among them."""
    return np.array([np.searchsorted(np.sort(-line), -line) + 1.0 for line in scores])


def by_rank(scores: Floats) -> Floats:
    """1 for the best, falling in equal steps."""
    return np.asarray(1 - (ranks(scores) - 1) / scores.shape[1])


NORMALISATIONS: dict[Normalisation, Callable[[Floats], Floats]] = {
    "min-max": min_max,
    "z-score": z_score,
    "rank": by_rank,
}
