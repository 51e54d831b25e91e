"""A sparse graph of fused evidence, and diffusion on it.

Its products are written in NumPy: importing `scipy.sparse` takes longer than they ever do.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.agreement import agreement, deviations, earned_weight
from lookalike.ranking.lists import NeighbourLists
from lookalike.ranking.neighbours import log_distance, nearest

_OWN_SHARE = 0.5
"""What a node counts in its own list, beside the 1 of its nearest neighbour."""
_LEAST_NEARNESS = 0.02
"""The last neighbour of a list keeps this much of an edge, so that ties still connect."""
_DEGREE_POWER = 0.3
"""Edges are divided by this power of their sum, so that sparse neighbourhoods are not drowned."""
_WEAKEST_EDGE = 0.004
"""Edges below this share of a node's strongest are dropped, for speed."""
_LEAST_SHARE = 0.005
"""A descriptor that would decide less of a ranking than this is left out of it."""
_AROUND = 5
"""How many of an example's nearest nodes say which descriptors count for it."""
_TOLERANCE, _MAX_STEPS = 1e-3, 60
_BLOCK = 96


class Reach(NamedTuple):
    """How far a walk on a graph goes.

    Attributes:
        damping: The chance that it takes another step.
        rank_scale: An edge weakens by a factor of e over this many places of a neighbour list.
        contrast_power: How much more a node's edges count where its list stands out from the
            rest, as in a small group of true matches. 0 treats all nodes alike.
    """

    damping: float
    rank_scale: float
    contrast_power: float


class FusedGraph:
    """The graph over some rows. Nodes are positions in `rows`.

    An edge is strong where its ends are near in rank, near in distance for their neighbourhood,
    and share neighbours. The last two make the reach adapt: the edges out of a group of three are
    long and share little, so diffusion hardly leaves it.

    Args:
        lists: The nodes' neighbour lists.
        names: The descriptors whose distances they hold.
        base: The weights of those that always count.
        extra: Fixed weights that come on top of the base; None lets them be earned.
        reach: How far walks go.

    Attributes:
        weights: (nodes, descriptors): what each descriptor's log distance counts around a node.
        deviation: How much each descriptor's log distance varies within a list.
    """

    def __init__(
        self,
        lists: NeighbourLists,
        names: Sequence[str],
        base: Mapping[str, float],
        extra: Mapping[str, float] | None,
        reach: Reach,
    ) -> None:
        self.rows, self.names, self._reach = lists.owners, names, reach
        # One more than each row's node. The last entry, zero, is also the one for row -1.
        self._places = np.zeros(self.rows.max() + 2, np.uint16)
        self._places[self.rows] = np.arange(1, len(self.rows) + 1)
        self._length = max(1, int((lists.neighbours >= 0).sum(1).max()))
        self._by_rank = np.exp(-np.arange(self._length, dtype=np.float32) / reach.rank_scale)
        neighbours = self.nodes(lists.neighbours[:, : self._length])
        logs = log_distance(lists.distances[:, : self._length])
        fixed = np.array([base.get(name, 0) for name in names], np.float32)
        deviation = deviations(logs)
        self.deviation = deviation.mean(0) + 1e-3
        if extra is None:
            shares = earned_weight(agreement(logs, deviation, neighbours)) * (fixed == 0)
        else:
            shares = np.tile([extra.get(name, 0) for name in names], (len(logs), 1))
        unit = (logs @ fixed).std(1).mean() / self.deviation
        self.weights = np.asarray(fixed + shares * unit, np.float32)
        fused = (logs @ self.weights[..., None])[..., 0]
        order = fused.argsort(1, kind="stable")
        self._neighbours = np.take_along_axis(neighbours, order, 1)
        nodes = np.arange(len(self.rows))
        self._connect(self._edges(nodes, self._neighbours, np.take_along_axis(fused, order, 1)))

    def nodes(self, rows: Rows) -> Rows:
        """The node of each row; -1 for a row outside the graph."""
        return self._places[np.minimum(rows, len(self._places) - 1)].astype(np.intp) - 1

    def weights_around(self, logs: Floats) -> dict[str, float]:
        """The weights that hold near some examples, from their log distances to each node."""
        weights = self.weights[nearest(logs, _AROUND).ravel() if len(logs) else slice(None)].mean(0)
        shares = weights * self.deviation
        counts = shares > _LEAST_SHARE * shares.sum()
        return {x: float(w) for x, w, y in zip(self.names, weights, counts, strict=True) if y}

    def walk(self, nodes: Rows, logs: Floats) -> Floats:
        """How strongly diffusion from some examples reaches each node, from 0 to 1.

        A member is treated like an example from outside: the walk starts at its neighbours.

        Args:
            nodes: The examples' own nodes; -1 for one from outside.
            logs: (examples, nodes) fused log distances.
        """
        seeds = np.zeros(len(self.rows), np.float32)
        for node, line in zip(nodes, logs, strict=True):
            closest = nearest(line, self._length + 1)
            closest = closest[closest != node][: self._length]
            weights = self._edges(node[None], closest[None], line[closest][None])[0]
            seeds[closest] += weights / (weights.sum() + 1e-12)
        reached = self._solve(seeds)
        reached[nodes[nodes >= 0]] = 0
        reached /= reached.max() + 1e-30
        reached[nodes[nodes >= 0]] = 1
        return reached

    def neighbour_means(self, values: Floats) -> Floats:
        """For each node, the mean of `values` over its edges; its own value if it has none."""
        root, steps = self._root, np.stack([values, np.ones_like(values)])
        total, weight = (self._step(np.asarray(x / root, np.float32)) * root for x in steps)
        return np.asarray(np.where(weight > 0, total / np.maximum(weight, 1e-30), values))

    def _step(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(self._values * values.take(self._to), self._starts))

    def _solve(self, seeds: Floats) -> Floats:
        """Where a random walk from `seeds` spends its time, per unit of degree.

        Solves (I - damping S) x = seeds by conjugate gradients.
        """
        solution = np.zeros(len(seeds), np.float32)
        residual: Floats = (seeds * self._root).astype(np.float32)
        direction = residual
        size = residual @ residual
        enough = _TOLERANCE**2 * size
        for _ in range(_MAX_STEPS):
            if size <= enough or size < 1e-30:
                break
            image = direction - self._step(direction)
            step = size / (direction @ image)
            solution += step * direction
            residual = residual - step * image
            size, previous = residual @ residual, size
            direction = residual + size / previous * direction
        return np.asarray(np.maximum(solution * self._root, 0))

    def _edges(self, nodes: Rows, neighbours: Rows, logs: Floats) -> Floats:
        """Weights from `nodes` (-1 for an outside example) to their sorted neighbours."""
        lead = logs[:, -1:] - logs
        nearness = lead / (lead[:, :1] + 1e-6) + _LEAST_NEARNESS
        shared = np.concatenate([
            self._shared(nodes[i : i + _BLOCK], neighbours[i : i + _BLOCK])
            for i in range(0, len(nodes), _BLOCK)
        ])  # fmt: skip
        weights = self._by_rank[: logs.shape[1]] * shared**2 * nearness * (neighbours >= 0)
        weights *= (lead + 0.01) ** self._reach.contrast_power
        totals = weights.sum(1, keepdims=True) + 1e-12
        return np.asarray(weights / totals**_DEGREE_POWER, np.float32)

    def _shared(self, nodes: Rows, neighbours: Rows) -> Floats:
        """The cosine between a node's rank-weighted list and each of its neighbours' lists."""
        lines, by_rank = np.arange(len(nodes))[:, None], self._by_rank
        own = np.zeros((len(nodes), len(self.rows) + 1), np.float32)
        own[lines, neighbours] = by_rank[: neighbours.shape[1]]
        own[lines, nodes[:, None]] = _OWN_SHARE
        own[:, -1] = 0
        line, position = np.nonzero(neighbours >= 0)
        theirs = self._neighbours.take(neighbours[line, position], 0)
        theirs += line[:, None] * own.shape[1]
        overlap = _OWN_SHARE * own[lines, neighbours]
        overlap[line, position] += own.take(theirs) @ by_rank
        return np.asarray(overlap / (by_rank @ by_rank + _OWN_SHARE**2))

    def _connect(self, weights: Floats) -> None:
        count = len(self.rows)
        source, position = np.nonzero(weights > _WEAKEST_EDGE * weights.max(1, keepdims=True))
        target, values = self._neighbours[source, position], weights[source, position]
        loops = np.arange(count)  # Empty self-loops give every node a run for `reduceat`.
        keys = np.concatenate(
            [source * count + target, target * count + source, loops * (count + 1)]
        )
        keys, edge = np.unique(keys, return_inverse=True)
        values = np.asarray(
            np.bincount(edge, np.concatenate([values, values, np.zeros(count)])), float
        )
        source, self._to = np.divmod(keys, count)
        self._starts = np.searchsorted(source, loops)
        self._root = (np.add.reduceat(values, self._starts) + 1e-9) ** -0.5
        values *= self._reach.damping * self._root[source] * self._root[self._to]
        self._values = values.astype(np.float32)
