"""A sparse graph of fused evidence, and diffusion on it."""

from collections.abc import Mapping, Sequence

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.agreement import agreement, deviations, earned_weight
from lookalike.ranking.lists import NEIGHBOURS, NeighbourLists
from lookalike.ranking.neighbours import log_distance

_DAMPING = 0.985
_BY_RANK = np.exp(-np.arange(NEIGHBOURS, dtype=np.float32) / 10)
_OWN_SHARE = 0.5
_WEAKEST_EDGE = 0.004
_TOLERANCE, _MAX_STEPS = 1e-3, 60
_BLOCK = 96


class FusedGraph:
    """The graph over some rows. Nodes are positions in `rows`.

    An edge is strong where its ends are near in rank, near in distance for their neighbourhood,
    and share neighbours. The last two make the reach adapt: the edges out of a group of three are
    long and share little, so diffusion hardly leaves it.
    """

    def __init__(
        self,
        lists: NeighbourLists,
        names: Sequence[str],
        measure: Mapping[str, float],
        extra: Mapping[str, float] | None,
    ) -> None:
        """`extra` fixes the weights that come on top of the measure; None lets them be earned."""
        self.rows, self.names = lists.owners, names
        # One more than each row's node. The last entry, zero, is also the one for row -1.
        self._places = np.zeros(self.rows.max() + 2, np.uint16)
        self._places[self.rows] = np.arange(1, len(self.rows) + 1)
        self.length = max(1, int((lists.neighbours >= 0).sum(1).max()))
        neighbours = self.nodes(lists.neighbours[:, : self.length])
        remote = log_distance(lists.distances[:, : self.length])
        base = np.array([measure.get(name, 0) for name in names], np.float32)
        deviation = deviations(remote)
        self.spread = deviation.mean(0) + 1e-3
        if extra is None:
            shares = earned_weight(agreement(remote, deviation, neighbours)) * (base == 0)
        else:
            shares = np.tile([extra.get(name, 0) for name in names], (len(remote), 1))
        unit = (remote @ base).std(1).mean() / self.spread
        self.weights = np.asarray(base + shares * unit, np.float32)
        fused = (remote @ self.weights[..., None])[..., 0]
        order = fused.argsort(1, kind="stable")
        self.neighbours = np.take_along_axis(neighbours, order, 1)
        nodes = np.arange(len(self.rows))
        self._connect(self.edges(nodes, self.neighbours, np.take_along_axis(fused, order, 1)))

    def nodes(self, rows: Rows) -> Rows:
        """The node of each row; -1 for a row outside the graph."""
        return self._places[np.minimum(rows, len(self._places) - 1)].astype(np.intp) - 1

    def edges(self, nodes: Rows, neighbours: Rows, remote: Floats) -> Floats:
        """Weights from `nodes` (-1 for an outside example) to their sorted neighbours."""
        nearness = (remote[:, -1:] - remote) / (remote[:, -1:] - remote[:, :1] + 1e-6)
        shared = np.concatenate([
            self._shared(nodes[i : i + _BLOCK], neighbours[i : i + _BLOCK])
            for i in range(0, len(nodes), _BLOCK)
        ])  # fmt: skip
        weights = _BY_RANK[: remote.shape[1]] * shared**2 * (nearness + 0.02) * (neighbours >= 0)
        return np.asarray(weights / (weights.sum(1, keepdims=True) + 1e-12) ** 0.3, np.float32)

    def diffuse(self, seeds: Floats) -> Floats:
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
            image = direction - np.add.reduceat(
                self._values * direction.take(self._to), self._starts
            )
            step = size / (direction @ image)
            solution += step * direction
            residual = residual - step * image
            size, previous = residual @ residual, size
            direction = residual + size / previous * direction
        return np.maximum(solution * self._root, 0)

    def _shared(self, nodes: Rows, neighbours: Rows) -> Floats:
        """The cosine between a node's rank-weighted list and each of its neighbours' lists."""
        lines = np.arange(len(nodes))[:, None]
        own = np.zeros((len(nodes), len(self.rows) + 1), np.float32)
        own[lines, neighbours] = _BY_RANK[: neighbours.shape[1]]
        own[lines, nodes[:, None]] = _OWN_SHARE
        own[:, -1] = 0
        line, position = np.nonzero(neighbours >= 0)
        theirs = self.neighbours.take(neighbours[line, position], 0)
        theirs += line[:, None] * own.shape[1]
        overlap = _OWN_SHARE * own[lines, neighbours]
        overlap[line, position] += own.take(theirs) @ _BY_RANK[: self.length]
        return np.asarray(overlap / (_BY_RANK @ _BY_RANK + _OWN_SHARE**2))

    def _connect(self, weights: Floats) -> None:
        count = len(self.rows)
        source, position = np.nonzero(weights > _WEAKEST_EDGE * weights.max(1, keepdims=True))
        target, values = self.neighbours[source, position], weights[source, position]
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
        self._values = (_DAMPING * values * self._root[source] * self._root[self._to]).astype(
            np.float32
        )
