"""Batch distances: (q, dimensions) and (n, dimensions) in, (q, n) out."""

from collections.abc import Callable

import numpy as np

from lookalike.arrays import Array, Floats

Distance = Callable[[Floats, Floats], Floats]
"""From (q, dimensions) queries and (n, dimensions) vectors to (q, n) distances."""


def cosine(queries: Floats, vectors: Floats) -> Floats:
    """One minus the cosine of the angle between each query and each vector, of any length.

    Args:
        queries: (q, dimensions).
        vectors: (n, dimensions).

    Returns:
        (q, n) distances from 0 to 2. A vector of zeros is at distance 1 from all.

    Example:
        >>> cosine(np.array([[2.0, 0.0]]), np.array([[5.0, 0.0], [0.0, 3.0]])).tolist()
        [[0.0, 1.0]]
    """
    return unit_cosine(unit(queries), unit(vectors))


def unit_cosine(queries: Floats, vectors: Floats) -> Floats:
    """`cosine` for vectors that are known to have length one, in a single product."""
    distances: Floats = queries @ vectors.T
    np.subtract(1, distances, out=distances)
    return np.maximum(distances, 0, out=distances)


def euclidean(queries: Floats, vectors: Floats) -> Floats:
    """The straight-line distance between each query and each vector.

    Args:
        queries: (q, dimensions).
        vectors: (n, dimensions).

    Returns:
        (q, n) distances.

    Example:
        >>> euclidean(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]])).tolist()
        [[5.0]]
    """
    # In single precision the expansion loses the small distances that decide the first ranks.
    left, right = queries.astype(np.float64), vectors.astype(np.float64)
    squares = (left * left).sum(1)[:, None] + np.einsum("ij,ij->i", right, right)
    return np.asarray(np.sqrt(np.maximum(squares - 2 * left @ right.T, 0)), np.float32)


def unit(vector: Array) -> Floats:
    """Scale the last axis to length one. Zeros stay zeros."""
    length = np.linalg.norm(vector, axis=-1, keepdims=True)
    return np.asarray(vector / np.maximum(length, 1e-12), np.float32)


DISTANCES: dict[str, Distance] = {"cosine": cosine, "euclidean": euclidean}
"""The distances that a descriptor may name."""
