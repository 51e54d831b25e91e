"""Rank by diffusion on the neighbour graph, which finds the whole kind that an example is of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.descriptors.table import resolve
from lookalike.ranking.graph import FusedGraph, Reach
from lookalike.ranking.neighbours import distance_tables, lists_from_tables
from lookalike.ranking.query import Example, Query
from lookalike.ranking.ranker import Ranking, best_first
from lookalike.ranking.shortlist import shortlist
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import Direct, reweighted, typical_deviation

WHOLE_GRAPH = 5000
"""Up to this many rows, one graph serves every query. Beyond it, each gets its own region."""
REGION_NEAREST = 400
"""A region starts with the rows nearest to the query, this many."""
FAR = Reach(damping=0.985, rank_scale=20, contrast_power=0)
"""A walk that crosses a class of a hundred pictures."""

_WHOLE_BY_CHOICE = 1500
"""The same as `WHOLE_GRAPH` for `by`, whose neighbour lists are not stored."""
_EXPANDED, _REGION = 120, 1000
"""A region also holds the neighbours of so many of its first rows, up to this size."""
_FLOOR = 1e-4
"""Where a walk arrives more weakly than this, direct evidence decides."""
_DIRECT = 0.05
"""What a standard deviation of direct evidence counts, beside the logarithm of the walk."""
_DIRECT_WITH_WORDS, _FLOOR_WITH_WORDS = 0.6, 0.05
"""The same where words steer an example. The graph knows nothing of them, so it counts less."""
_BEYOND = -12
"""The score of rows outside a region: below the floor, with room for direct evidence."""


@dataclass(frozen=True)
class Diffusion:
    """Weigh the descriptors, and rank by a long walk from the examples.

    Scores are about the logarithm of how strongly it arrives: near 0 at best, -13 at worst.

    Attributes:
        by, fusion, graph: As `Auto` has them.
    """

    by: Sequence[str] | Mapping[str, float] = ()
    fusion: bool = True
    graph: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        graph = self.graph_for(query, snapshot, candidates)
        plain = Direct(query, snapshot, self._base(snapshot)).log_distance(query.likes, graph.rows)
        direct = Direct(query, snapshot, reweighted(query, snapshot, graph.weights_around(plain)))
        rows, scores = graph.rows, self._scores(direct, graph)
        if candidates is not None:
            wanted = np.isin(rows, candidates)
            rows, scores = rows[wanted], scores[wanted]
        rest = snapshot.live if candidates is None else candidates
        if len(rows) < len(rest) and (k is None or k > len(rows)):
            rest = rest[graph.nodes(rest) < 0]
            rows = np.concatenate([rows, rest])
            scores = np.concatenate([scores, _BEYOND + np.tanh(direct.scores(rest) / 8)])
        counted = {x: w * typical_deviation(snapshot, x) for x, w in direct.weights.items()}
        counted = {x: w / sum(counted.values()) for x, w in counted.items()}
        counted |= {name: counted.get(name, 0) + 1 for name in query.hints}
        return best_first(snapshot, rows, scores, counted, k)

    def graph_for(self, query: Query, snapshot: Snapshot, candidates: Rows | None) -> FusedGraph:
        """The collection's graph, or in a large one that of the candidates around the query."""
        base = self._base(snapshot)
        if len(snapshot.live) <= (_WHOLE_BY_CHOICE if self.by else WHOLE_GRAPH):
            return snapshot.cached(_whole_graph, bool(self.by), self.fusion, tuple(base.items()))
        rows = shortlist(query, snapshot, base, REGION_NEAREST, candidates)
        is_stored = not self.by and candidates is None
        if is_stored and snapshot.lists:
            beyond = snapshot.lists.of(rows[:_EXPANDED]).neighbours.T.ravel()
            found = np.concatenate([rows, beyond[beyond >= 0]])
            rows = found[np.sort(np.unique(found, return_index=True)[1])][:_REGION]
        return _graph(snapshot, np.sort(rows), base, bool(self.by), self.fusion, is_stored)

    def _base(self, snapshot: Snapshot) -> dict[str, float]:
        if not self.by:
            return dict.fromkeys(snapshot.base, 1.0)
        chosen = resolve(self.by, snapshot.descriptors)
        most = max(chosen.values())
        return {name: w / most / typical_deviation(snapshot, name) for name, w in chosen.items()}

    def _scores(self, direct: Direct, graph: FusedGraph) -> Floats:
        query = direct.query
        logs = direct.log_distance([*query.likes, *query.unlikes], graph.rows)
        scores = direct.scores(graph.rows, logs)
        if not self.graph or len(graph.rows) < 3:
            return np.asarray(np.log(_FLOOR) * np.tanh((scores.max() - scores) / 8))
        if query.hints:
            reached = graph.walk(np.array([-1]), -scores[None])
            lag = _DIRECT_WITH_WORDS * (scores - scores.max())
            return np.asarray(np.log(reached + _FLOOR_WITH_WORDS) + lag)
        liked, unliked = np.split(logs, [len(query.likes)])
        reached = graph.walk(_nodes(graph, query.likes), liked)
        if query.unlikes:
            reached = opposed(reached, graph.walk(_nodes(graph, query.unlikes), unliked))
        return np.asarray(np.log(reached + _FLOOR) + _DIRECT * scores)


def opposed(reached: Floats, against: Floats) -> Floats:
    """What is left of a walk from the likes where one from the unlikes arrives too."""
    return np.asarray(reached * reached / (reached + against + 1e-12))


def _nodes(graph: FusedGraph, examples: Sequence[Example]) -> Rows:
    return graph.nodes(np.array([-1 if x.row is None else x.row for x in examples]))


def _whole_graph(
    snapshot: Snapshot, is_chosen: bool, fusion: bool, base: tuple[tuple[str, float], ...]
) -> FusedGraph:
    return _graph(snapshot, snapshot.live, dict(base), is_chosen, fusion, not is_chosen)


def _graph(
    snapshot: Snapshot,
    rows: Rows,
    base: Mapping[str, float],
    is_chosen: bool,
    fusion: bool,
    is_stored: bool,
) -> FusedGraph:
    """`is_chosen` says that the user chose `base`; `is_stored`, that stored lists would suit."""
    extra = snapshot.tuning.weights if fusion and not is_chosen else {}
    names = list(base) if is_chosen else snapshot.automatic
    if is_stored and snapshot.lists:
        return FusedGraph(snapshot.lists.of(rows), names, base, extra, FAR)
    tables = distance_tables(snapshot, {name: snapshot.vectors[name][rows] for name in names})
    lists = lists_from_tables(tables, base)
    lists = replace(lists, owners=rows, neighbours=rows[lists.neighbours])
    return FusedGraph(lists, names, base, extra, FAR)
