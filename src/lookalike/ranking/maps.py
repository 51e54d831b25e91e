"""Lay a collection out on a self-organising map."""

import numpy as np

from lookalike.ranking.scaling import features, scale_of
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.som import MapOptions, SelfOrganisingMap, train


def map_of(snapshot: Snapshot, options: MapOptions) -> SelfOrganisingMap:
    """The map with every row placed on it. It is trained unless the snapshot has it."""
    return snapshot.cached(_placed, options)


def _placed(snapshot: Snapshot, options: MapOptions) -> SelfOrganisingMap:
    if known := snapshot.maps.get(repr(options)):
        return known.extended(snapshot.vectors)
    scale = np.concatenate([snapshot.cached(scale_of, name) for name in options.by])
    weights = train(features(snapshot, options.by, snapshot.sample), options, len(snapshot.live))
    empty = SelfOrganisingMap(options.by, weights, scale, np.zeros((0, 2), int))
    return snapshot.maps.setdefault(repr(options), empty.extended(snapshot.vectors))
