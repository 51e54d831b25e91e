"""Batch distances: (q, dimensions) and (n, dimensions) in, (q, n) out."""

from collections.abc import Callable

import numpy as np

from lookalike.arrays import Array, Floats

Distance = Callable[[Floats, Floats], Floats]


def cosine(queries: Floats, vectors: Floats) -> Floats:
    """One minus the dot product, for vectors of unit length."""
    distances: Floats = queries @ vectors.T
    np.subtract(1, distances, out=distances)
    return np.maximum(distances, 0, out=distances)


def euclidean(queries: Floats, vectors: Floats) -> Floats:
    # In single precision the expansion loses the small distances that decide the first ranks.
    left, right = queries.astype(np.float64), vectors.astype(np.float64)
    squares = (left * left).sum(1)[:, None] + np.einsum("ij,ij->i", right, right)
    return np.asarray(np.sqrt(np.maximum(squares - 2 * left @ right.T, 0)), np.float32)


def unit(vector: Array) -> Floats:
    """Scale the last axis to length one. Zeros stay zeros."""
    length = np.linalg.norm(vector, axis=-1, keepdims=True)
    return np.asarray(vector / np.maximum(length, 1e-12), np.float32)
