"""Retrieval metrics for one query. `gains` holds each result's relevance, in rank order."""

import numpy as np

from lookalike.arrays import Array, Floats


def precisions_at_hits(gains: Array) -> Floats:
    """The precision at the rank of each relevant result."""
    ranks = np.flatnonzero(gains > 0) + 1
    return np.arange(1, len(ranks) + 1) / ranks


def average_precision(gains: Array) -> float:
    """The mean of the precisions at the relevant results.

    Example:
        >>> average_precision(np.array([1, 0, 0, 1])) == (1 / 1 + 2 / 4) / 2
        True
    """
    return float(precisions_at_hits(gains).mean())


def interpolated_precisions(gains: Array) -> Floats:
    """The best precision at or beyond recall 0, 0.1, ... 1."""
    best = np.maximum.accumulate(precisions_at_hits(gains)[::-1])[::-1]
    needed = -(-np.arange(11) * len(best) // 10)
    return np.asarray(best[np.maximum(needed, 1) - 1])


def precision_at(gains: Array, k: int) -> float:
    """Abdulsalam's reliability, equation (16)."""
    return float((gains[:k] > 0).sum() / k)


def recall_at(gains: Array, k: int) -> float:
    """Abdulsalam's recovery, equation (17)."""
    return float((gains[:k] > 0).sum() / (gains > 0).sum())


def ndcg(gains: Array) -> float:
    """Normalised discounted cumulative gain, over the whole list."""
    ranks = np.flatnonzero(gains > 0)
    ideal = np.sort(gains[ranks])[::-1] / np.log2(np.arange(len(ranks)) + 2)
    return float((gains[ranks] / np.log2(ranks + 2)).sum() / ideal.sum())


def all_metrics(gains: Array, k: int) -> dict[str, float]:
    """The ranking must be complete: it holds every relevant picture, and at least one."""
    return {
        "map": average_precision(gains),
        "eleven_point": float(interpolated_precisions(gains).mean()),
        "precision_at_k": precision_at(gains, k),
        "recall_at_k": recall_at(gains, k),
        "ndcg": ndcg(gains),
        "nn_accuracy": precision_at(gains, 1),
    }
