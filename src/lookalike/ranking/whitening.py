"""Whiten a shortlist: what most of its pictures share then no longer makes two of them alike.

Photographs of covers on one table share the table, and signs by one maker share a style. Whitening
shrinks the directions in which the shortlist varies most, its mean among them, and leaves what is
particular to a few pictures. It is done on the matrix of cosines, which is small.
"""

from collections.abc import Sequence

import numpy as np

from lookalike.arrays import Floats

RIDGE = 2.0
"""A direction is shrunk once it holds the variance of more than this many pictures.

Chance directions hold less, so the few pictures of a small folder keep their plain cosines.
"""

_LEAST_VARIANCE = 0.02
"""Among near duplicates, noise would otherwise be blown up to full size."""


def whitened(tables: Sequence[Floats]) -> Floats:
    """Cosine distances after whitening, from those of one or more descriptors before it."""
    products = sum((1 - x) / max(float(x.mean()), _LEAST_VARIANCE) for x in tables) / len(tables)
    ridge = RIDGE * np.eye(len(tables[0]), dtype=np.float32)
    products = ridge / RIDGE - RIDGE * np.linalg.inv(products + ridge)
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    return np.asarray(np.maximum(1 - products / lengths / lengths[:, None], 0), np.float32)
