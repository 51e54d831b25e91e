"""Weigh evidence without labels: by how far it agrees with the strongest evidence.

Both papers fuse by hand-picked rules. Here a descriptor counts, around each picture, as far as it
orders that picture's neighbours as the base does. Noise agrees nowhere and counts nothing.
"""

import numpy as np

from lookalike.arrays import Floats, Rows

_GAIN, _POWER, _FLOOR = 40.0, 3.0, 0.33


def deviations(logs: Floats) -> Floats:
    """(nodes, descriptors): `logs.std(1)`, by products, which are several times as quick."""
    share = np.full(logs.shape[1], 1 / logs.shape[1], np.float32)
    return np.asarray(np.sqrt(share @ np.square(logs - (share @ logs)[:, None])))


def agreement(logs: Floats, deviation: Floats, neighbours: Rows) -> Floats:
    """(nodes, descriptors) correlations with list position, averaged over each neighbourhood.

    `logs` is (nodes, K, descriptors), in the base's order; `neighbours` is (nodes, K).
    """
    length = logs.shape[1]
    position = np.arange(length, dtype=np.float32) - (length - 1) / 2
    own = position @ logs / np.maximum(deviation * position.std() * length, 1e-4)
    known = neighbours >= 0
    around = (known[:, None].astype(np.float32) @ own.take(neighbours, 0))[:, 0] + own
    count = known.sum(1, keepdims=True) + 1
    # Half the neighbourhood's say and half the collection's: a neighbourhood alone is noisy.
    pooled = (around / count + own.mean(0)) / 2
    # Less two standard errors, so that chance earns nothing in a small folder either.
    return np.asarray(pooled - 2 / np.sqrt(count * length / 2), np.float32)


def earned_weight(agreement: Floats) -> Floats:
    """The weight of a descriptor beside a measure of weight one. Weak evidence does harm."""
    return np.asarray(
        np.minimum(_GAIN * np.maximum(agreement - _FLOOR, 0) ** _POWER, 1), np.float32
    )
