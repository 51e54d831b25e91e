"""Weigh costlier evidence on a shortlist, which decides the first few hits."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.ranking.diffusion import opposed
from lookalike.ranking.geometry import BY_CHANCE, distance_factor, matching_points
from lookalike.ranking.graph import FusedGraph, Reach
from lookalike.ranking.neighbours import distance_tables, lists_from_tables, log_distance, nearest
from lookalike.ranking.query import MOST_EXAMPLES_VERIFIED, Example, Query
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.whitening import whitened

NEAR = Reach(damping=0.9, rank_scale=5, contrast_power=1)
"""A walk that stays within a handful of true matches."""

_BASE = ""
"""The name of the whitened base among the descriptors. None of them can have it."""
_LIST_LENGTH = 24
_LINKS = 3
_MATCHED = 20
"""How many of its nearest an example's keypoints are matched against."""
_FOLLOWED, _MATCHED_ONWARD = 2, 8
"""The best of those are matched against their own nearest: a third view may share no point with
the example."""


class CloseUp:
    """The evidence between a query's examples and a shortlist.

    Its nodes are the likes, the unlikes, and then the rows, so that a member of the collection is
    treated exactly like an example from outside.

    Args:
        query: It has at least one like.
        snapshot: The collection.
        rows: The shortlist, without the examples' own rows.
        fusion: Whether keypoints and further descriptors count beside the base.

    Attributes:
        rows: The shortlist.
        plain: (likes, rows) mean distances by the base descriptors, as they are.
        whitened: The same after whitening.
        usual_whitened: The mean whitened distance between any two nodes.
        points: (likes, rows) counts of matching keypoints; 0 where they were not compared.
    """

    def __init__(self, query: Query, snapshot: Snapshot, rows: Rows, fusion: bool) -> None:
        self._query, self._snapshot, self.rows, self._fusion = query, snapshot, rows, fusion
        examples = [*query.likes, *query.unlikes]
        self._first = len(examples)
        names = snapshot.automatic if fusion else snapshot.base
        tables = distance_tables(snapshot, {x: self._vectors(x, examples) for x in names})
        base = [tables.pop(name) for name in snapshot.base]
        is_angular = all(snapshot.descriptors[name].is_angular for name in snapshot.base)
        table = whitened(base) if is_angular else np.exp(np.mean(log_distance(np.array(base)), 0))
        points = np.zeros(table.shape, int)
        if fusion and len(query.likes) <= MOST_EXAMPLES_VERIFIED:
            self._match(table, points)
        between = np.s_[: len(query.likes), self._first :]
        self.plain = np.mean([x[between] for x in base], 0)
        self.whitened, self.points = table[between], points[between]
        self.usual_whitened = max(float(table.sum()) / (table.size - len(table)), 1e-6)
        self._tables = {_BASE: table * distance_factor(points), **tables}

    @cached_property
    def logs(self) -> Floats:
        """(examples, nodes) fused log distances."""
        tables, first = self._tables, self._first
        return np.asarray(sum(w * log_distance(tables[x][:first]) for x, w in self._counts.items()))

    @property
    def logs_to_likes(self) -> Floats:
        """Each row's fused log distance from the nearest like."""
        return np.asarray(self.logs[: len(self._query.likes), self._first :].min(0))

    @cached_property
    def shares(self) -> dict[str, float]:
        """How much of the evidence each descriptor gives. They add up to one."""
        deviation = dict(zip(self._graph.names, self._graph.deviation.tolist(), strict=True))
        shares = {name: weight * deviation[name] for name, weight in self._counts.items()}
        total, base = sum(shares.values()), self._snapshot.base
        shares |= dict.fromkeys(base, shares.pop(_BASE) / len(base))
        return {name: share / total for name, share in shares.items()}

    def direct(self) -> Floats:
        """From 0 to 1, how far each row leads the others in direct evidence."""
        logs = self.logs[:, self._first :]
        lead = (logs.max(1, keepdims=True) - logs) / (np.ptp(logs, axis=1, keepdims=True) + 1e-6)
        liked, unliked = np.split(lead, [len(self._query.likes)])
        return opposed(liked.max(0), unliked.max(0, initial=0))

    def chained(self) -> Floats:
        """For each row, the longest link in the best short chain to it from a like."""
        table = self._tables[_BASE]
        longest, among_rows = table[: len(self._query.likes)].min(0), table[self._first :]
        for _ in range(_LINKS - 1):
            longest = np.maximum(longest[self._first :, None], among_rows).min(0)
        return np.asarray(longest[self._first :])

    def walked(self) -> Floats:
        """From 0 to 1, how strongly a short walk from the likes reaches each row."""
        likes, unlikes = np.split(np.arange(self._first), [len(self._query.likes)])
        reached = self._graph.walk(likes, self.logs[likes])
        if len(unlikes):
            reached = opposed(reached, self._graph.walk(unlikes, self.logs[unlikes]))
        return reached[self._first :]

    @cached_property
    def _graph(self) -> FusedGraph:
        extra = self._snapshot.tuning.weights if self._fusion else {}
        lists = lists_from_tables(self._tables, {_BASE: 1.0}, _LIST_LENGTH)
        return FusedGraph(lists, list(self._tables), {_BASE: 1.0}, extra, NEAR)

    @cached_property
    def _counts(self) -> dict[str, float]:
        return self._graph.weights_around(self._tables[_BASE][: len(self._query.likes)])

    def _vectors(self, name: str, examples: Sequence[Example]) -> Floats:
        members = self._snapshot.vectors[name].take(self.rows, 0)
        return np.vstack([*(example.vectors[name] for example in examples), members])

    def _match(self, table: Floats, points: Array) -> None:
        """Fill in the matching keypoints of each like, and of the rows that match it best."""
        read, first = self._snapshot.keypoints, self._first
        if read is None:
            return
        is_compared = np.eye(len(table), dtype=bool)

        def compare(node: int, own: Array, count: int) -> None:
            others = first + nearest(table[node, first:], count)
            others = others[~is_compared[node, others]]
            found = [matching_points(own, x) for x in read(self.rows[others - first])]
            points[node, others] = points[others, node] = found
            is_compared[node, others] = is_compared[others, node] = True

        for node, like in enumerate(self._query.likes):
            if like.keypoints:
                compare(node, like.keypoints(), _MATCHED)
        most = points[:first].max(0)
        for node in nearest(-most, _FOLLOWED).tolist():
            if most[node] > BY_CHANCE:
                compare(node, read(self.rows[[node - first]])[0], _MATCHED_ONWARD + 1)
