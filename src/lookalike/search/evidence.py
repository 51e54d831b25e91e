"""Why each hit matched: per family, how close it is and how much that counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

import numpy as np

from lookalike.arrays import Floats
from lookalike.ranking.colours import shares_of
from lookalike.ranking.neighbours import log_distance
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import stacked, typical_deviation


class Evidence(TypedDict):
    """How close a hit is by one kind of evidence, and how much that counted."""

    percentile: float
    """The share of the collection, from 0 to 100, that is no closer to the query."""
    weight: float
    """Its share, from 0 to 1, of what decided the hit's place."""


@dataclass(frozen=True)
class Explanation:
    """The evidence for all hits of one search, computed when the first is read."""

    query: Query
    snapshot: Snapshot
    weights: Mapping[str, float]
    rows: Sequence[int]

    def of(self, row: int, note: Note) -> dict[str, Evidence]:
        """The evidence for one of `rows`: by family, and what its note adds."""
        position, left = self._positions[row], 1 - sum(x.weight for x in note.support.values())
        families = {x: (y[position], left * w) for x, (y, w) in self._families.items()}
        return {
            name: Evidence(percentile=round(float(percentile), 1), weight=round(weight, 3))
            for name, (percentile, weight) in (families | dict(note.support)).items()
        }

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {row: position for position, row in enumerate(self.rows)}

    @cached_property
    def _families(self) -> dict[str, tuple[Floats, float]]:
        members: dict[str, list[str]] = {}
        for name, descriptor in self.snapshot.descriptors.items():
            members.setdefault(descriptor.family, []).append(name)
        families, total = {}, sum(self.weights.values()) or 1
        for family, names in members.items():
            counted = [name for name in names if self.weights.get(name)]
            if counted or self.query.likes:
                shown = counted or [x for x in names if x in self.snapshot.automatic] or names
                weight = sum(self.weights[name] for name in counted) / total
                families[family] = self._percentiles(shown), weight
        return families

    def _percentiles(self, names: Sequence[str]) -> Floats:
        own_rows = [like.row for like in self.query.likes if like.row is not None]
        sample = self.snapshot.sample[~np.isin(self.snapshot.sample, own_rows)]
        rows = np.concatenate([sample, self.rows])
        logs = np.zeros(len(rows))
        for name in names:
            hint = self.query.hints.get(name)
            vectors = stacked(self.query.likes, [name])[name] if hint is None else hint[None]
            if name == "palette" and self.query.colour:
                distances = 1 - shares_of(self.query.colour, self.snapshot, rows)[None]
            else:
                distances = self.snapshot.distances(name, vectors, rows)
            logs += log_distance(distances).mean(0) / typical_deviation(self.snapshot, name)
        usual, own = np.split(logs, [len(sample)])
        return 100 - 100 * np.searchsorted(np.sort(usual), own - 1e-5) / max(1, len(usual))
