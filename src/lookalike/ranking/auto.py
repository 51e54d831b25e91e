"""The default method: gather candidates, weigh the evidence, and re-rank on a neighbour graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Floats, Mask, Rows
from lookalike.descriptors.table import resolve
from lookalike.ranking.copies_first import CopiesFirst
from lookalike.ranking.graph import FusedGraph
from lookalike.ranking.lists import NEIGHBOURS
from lookalike.ranking.neighbours import build_lists, measured, nearest
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Example, Query
from lookalike.ranking.ranker import Ranker, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import Direct, reweighted, stacked, typical_deviation

WHOLE_GRAPH = 5000
"""Up to this many rows, one graph serves every query. Beyond it, each gets its own region."""
_WHOLE_BY_CHOICE = 1500
_NEAREST, _EXPANDED, _REGION = 400, 120, 1000
_FLOOR = 1e-4
_CLEAR_GAP = 0.2
_DIRECT, _DIRECT_FOR_HINTS, _NEAR_THE_TOP = 0.05, 0.6, 0.2


@dataclass(frozen=True)
class Auto:
    """The default method: copies first, then fused evidence, re-ranked on a neighbour graph.

    Attributes:
        by: Families or descriptors to use, perhaps with weights, instead of the automatic choice.
        fusion: Whether evidence beyond the base descriptors may earn a weight.
        graph: Whether to re-rank by diffusion.
        copies: Whether a search verifies edited copies and puts them first.
    """

    by: Sequence[str] | Mapping[str, float] = ()
    fusion: bool = True
    graph: bool = True
    copies: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        ranker: Ranker = _Similar(self.by, self.fusion, self.graph)
        if not self.by and not query.hints:
            ranker = CopiesFirst(ranker, verify=self.copies)
        return ranker.rank(query, snapshot, candidates, k)


@dataclass(frozen=True)
class _Similar:
    by: Sequence[str] | Mapping[str, float]
    fusion: bool
    graph: bool

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        measure = dict.fromkeys(snapshot.base, 1.0)
        if self.by:
            chosen = resolve(self.by, snapshot.descriptors)
            if len(chosen) == 1 and set(query.hints) <= set(chosen):
                return Plain(*chosen).rank(query, snapshot, candidates, k)
            measure = {name: w / typical_deviation(snapshot, name) for name, w in chosen.items()}
        graph = self._graph(query, snapshot, measure)
        plain = Direct(query, snapshot, measure).log_distance(query.likes, graph.rows)
        direct = Direct(query, snapshot, reweighted(query, snapshot, _weights(graph, plain)))
        rows, scores = graph.rows, self._scores(direct, graph)
        if self.graph and len(query.likes) == 1 and not query.hints and not query.unlikes:
            leaders = _leaders(plain[0], rows == query.likes[0].row)
            scores[leaders] = scores.max() + np.linspace(0.5, 0.1, len(leaders))
        if candidates is not None:
            wanted = np.isin(rows, candidates)
            rows, scores = rows[wanted], scores[wanted]
        if len(graph.rows) < len(snapshot.live) and (k is None or k > len(rows)):
            rest = snapshot.live if candidates is None else candidates
            rest = rest[graph.nodes(rest) < 0]
            rows = np.concatenate([rows, rest])
            scores = np.concatenate([scores, -12 + np.tanh(direct.scores(rest) / 8)])
        counted = {x: w * typical_deviation(snapshot, x) for x, w in direct.weights.items()}
        counted = {x: w / sum(counted.values()) for x, w in counted.items() if query.likes}
        counted |= {name: counted.get(name, 0) + 1 for name in query.hints}
        return best_first(snapshot, rows, _squashed(scores), counted, k)

    def _graph(self, query: Query, snapshot: Snapshot, measure: Mapping[str, float]) -> FusedGraph:
        tuned = snapshot.tuning.weights if self.fusion and not self.by else {}
        extra = None if tuned is None else tuple(tuned.items())
        plan = _GraphPlan(tuple(measure.items()), extra, on_stored_lists=not self.by)
        if len(snapshot.live) <= (_WHOLE_BY_CHOICE if self.by else WHOLE_GRAPH):
            return snapshot.cached(_whole_graph, plan)
        stored = snapshot.lists if plan.on_stored_lists else None
        closest = shortlist(query, snapshot, measure, _NEAREST)
        if stored:
            beyond = stored.of(closest[:_EXPANDED]).neighbours.T.ravel()
            found = np.concatenate([closest, beyond[beyond >= 0]])
            closest = found[np.sort(np.unique(found, return_index=True)[1])][:_REGION]
        return _graph_over(snapshot, plan, np.sort(closest))

    def _scores(self, direct: Direct, graph: FusedGraph) -> Floats:
        query = direct.query
        remote = direct.log_distance([*query.likes, *query.unlikes], graph.rows)
        scores = direct.scores(graph.rows, remote)
        if not self.graph or len(graph.rows) < 3:
            return scores - 6
        liked, unliked = np.split(remote, [len(query.likes)])
        if query.hints:
            reached, near = _spread(graph, [Example({})], -scores[None])
            return np.asarray(np.log(reached + 0.05) + _DIRECT_FOR_HINTS * (scores - scores.max()))
        reached, near = _spread(graph, query.likes, liked)
        if query.unlikes:
            against, _ = _spread(graph, query.unlikes, unliked)
            reached = reached * reached / (reached + against + 1e-12)
        return np.asarray(np.log(reached + _FLOOR) + _DIRECT * scores + _NEAR_THE_TOP * near**3)


class _GraphPlan(NamedTuple):
    measure: tuple[tuple[str, float], ...]
    extra: tuple[tuple[str, float], ...] | None
    on_stored_lists: bool


def _whole_graph(snapshot: Snapshot, plan: _GraphPlan) -> FusedGraph:
    return _graph_over(snapshot, plan, snapshot.live)


def _graph_over(snapshot: Snapshot, plan: _GraphPlan, rows: Rows) -> FusedGraph:
    measure, extra = dict(plan.measure), None if plan.extra is None else dict(plan.extra)
    names = snapshot.automatic if plan.on_stored_lists else list(measure)
    if plan.on_stored_lists and snapshot.lists:
        return FusedGraph(snapshot.lists.of(rows), names, measure, extra)
    part = snapshot.subset(rows)
    lists = build_lists(part, part.live, measure, names)
    neighbours = np.where(lists.neighbours < 0, -1, rows[lists.neighbours])
    return FusedGraph(replace(lists, owners=rows, neighbours=neighbours), names, measure, extra)


def shortlist(query: Query, snapshot: Snapshot, measure: Mapping[str, float], count: int) -> Rows:
    """The rows nearest to the query by direct evidence alone, nearest first."""
    rows = snapshot.live
    if snapshot.index and not query.hints and list(measure) == list(snapshot.base):
        vectors = stacked(query.likes, snapshot.base)
        rows = np.sort(snapshot.index.shortlist(vectors, 2 * count), axis=None)
        rows = rows[(np.diff(rows, prepend=-1) > 0) & snapshot.alive[rows]]
    if len(query.likes) == 1 and not query.hints and not query.unlikes:
        remote = measured(snapshot, measure, stacked(query.likes, list(measure)), rows)[0]
        return rows[nearest(remote, count)]
    return rows[nearest(-Direct(query, snapshot, measure).scores(rows), count)]


def _leaders(remote: Floats, is_own: Mask) -> Rows:
    """The nodes that the graph may not displace: the nearest, or all before a clear gap."""
    closest = nearest(remote, NEIGHBOURS)
    own, others = closest[is_own[closest]], closest[~is_own[closest]]
    values = remote[others]
    if len(values) < 3:
        return closest
    clear = np.flatnonzero(np.diff(values) > _CLEAR_GAP * (values[-1] - values[0]))
    return np.concatenate([own, others[: 1 + clear.max(initial=0)]])


def _weights(graph: FusedGraph, remote: Floats) -> dict[str, float]:
    """The weights that hold around the likes, whose remoteness from each node is `remote`."""
    around = nearest(remote, 5).ravel() if len(remote) else slice(None)
    weights = graph.weights[around].mean(0)
    shares = weights * graph.spread
    return {
        x: float(w)
        for x, w, s in zip(graph.names, weights, shares, strict=True)
        if s > 0.005 * shares.sum()
    }


def _spread(
    graph: FusedGraph, examples: Sequence[Example], remote: Floats
) -> tuple[Floats, Floats]:
    """How strongly diffusion from the examples reaches each node, and how near the top it lies.

    A member is treated like an example from outside: the walk starts at its neighbours.
    """
    nodes = graph.nodes(np.array([-1 if x.row is None else x.row for x in examples]))
    seeds, near = np.zeros((2, len(graph.rows)), np.float32)
    for node, line in zip(nodes, remote, strict=True):
        closest = nearest(line, graph.length + 1)
        closest = closest[closest != node][: graph.length]
        weights = graph.edges(node[None], closest[None], line[closest][None])[0]
        seeds[closest] += weights / (weights.sum() + 1e-12)
        first, last = line[closest[[0, -1]]]
        near = np.maximum(near, np.minimum((last - line) / (last - first + 1e-6), 1))
    reached = graph.diffuse(seeds)
    reached /= reached.max() + 1e-30
    reached[nodes[nodes >= 0]] = 1
    return reached, near


def _squashed(scores: Floats) -> Floats:
    """Onto 0 to 0.95, which leaves room above for verified copies."""
    return np.asarray(0.95 / (1 + np.exp(-(scores.astype(float) + 4) / 2)))
