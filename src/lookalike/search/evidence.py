"""Why each hit matched: per family, how close it is and how much that counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from typing_extensions import TypedDict

from lookalike.arrays import Floats
from lookalike.ranking.neighbours import log_distance
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import stacked, typical_deviation


class Evidence(TypedDict):
    percentile: float
    """The share of the collection, from 0 to 100, that is no closer to the query."""
    weight: float
    """This family's share, from 0 to 1, of what decided the ranking."""


@dataclass(frozen=True)
class Explanation:
    """The evidence for all hits of one search, computed when the first is read."""

    query: Query
    snapshot: Snapshot
    weights: Mapping[str, float]
    rows: Sequence[int]

    @cached_property
    def summary(self) -> str:
        """The reason of a hit about which the method has nothing more to say."""
        counted = (name for name, weight in self.weights.items() if weight)
        *others, last = dict.fromkeys(self.snapshot.descriptors[x].family for x in counted) or [""]
        families = f"{', '.join(others)} and {last}" if others else last
        return f"Ranked by {families or 'the method that was named'}"

    def of(self, row: int) -> dict[str, Evidence]:
        """The evidence for one of `rows`, by family."""
        position = self._positions[row]
        return {
            family: Evidence(percentile=round(float(values[position]), 1), weight=round(weight, 3))
            for family, (values, weight) in self._families.items()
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
        sample = self.snapshot.sample
        sample = sample[
            ~np.isin(sample, [like.row for like in self.query.likes if like.row is not None])
        ]
        rows = np.concatenate([sample, self.rows])
        remote = np.zeros(len(rows))
        for name in names:
            hint = self.query.hints.get(name)
            vectors = stacked(self.query.likes, [name])[name] if hint is None else hint[None]
            distances = log_distance(self.snapshot.distances(name, vectors, rows)).mean(0)
            remote += distances / typical_deviation(self.snapshot, name)
        usual, own = np.split(remote, [len(sample)])
        return 100 - 100 * np.searchsorted(np.sort(usual), own - 1e-5) / max(1, len(usual))
