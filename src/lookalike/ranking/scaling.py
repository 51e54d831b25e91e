"""Put descriptors side by side, so that no unit and no descriptor outweighs another."""

from collections.abc import Mapping, Sequence

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.snapshot import Snapshot, standard_deviations


def concatenated(snapshot: Snapshot, names: Sequence[str], vectors: Mapping[str, Floats]) -> Floats:
    """Any vectors of the named descriptors, scaled for this collection and joined."""
    return np.concatenate([vectors[x] / snapshot.cached(scale_of, x) for x in names], axis=-1)


def features(snapshot: Snapshot, names: Sequence[str], rows: Rows) -> Floats:
    """The same, for rows of the collection."""
    return concatenated(snapshot, names, {name: snapshot.vectors[name][rows] for name in names})


def scale_of(snapshot: Snapshot, name: str) -> Floats:
    """What each dimension is divided by, so that the descriptor's total variance is one."""
    width = snapshot.vectors[name].shape[1]
    if snapshot.descriptors[name].mixed_units:
        return np.asarray(snapshot.cached(standard_deviations, name) * np.float32(width**0.5))
    total = snapshot.vectors[name][snapshot.sample].var(0).sum()
    return np.full(width, total**0.5 if total > 1e-18 else 1, np.float32)
