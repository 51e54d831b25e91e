"""Rank by words. A class name spreads to the neighbours of its hits; a sentence does not."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.confidence import logistic, words_log_odds
from lookalike.ranking.diffusion import REGION_NEAREST, Diffusion
from lookalike.ranking.graph import FusedGraph
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note, Ranking, Support, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import aversion

_LEADING = 10
"""How many first hits tell whether the words name a kind."""
_LONE, _KIND = 0.55, 0.75
"""The share of their lead that their neighbours have too: for one picture's own description, and
for the name of a class. Smoothing sets in between the two."""
_SMOOTHING, _STEPS = 0.75, 6
"""What the neighbours' mean counts against a picture's own cosine, and how often it is taken."""
_CLEAR_MEMBER = 0.35
"""Within this share of the best hit's lead, a picture of its kind is good if that hit is."""
_USUAL_ROWS = 256


@dataclass(frozen=True)
class Words:
    """Ranks by the cosine with the words, smoothed over the graph. Scores are 0 at best.

    Attributes:
        graph: As `Auto` has it.
    """

    graph: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        words, sample = query.hints["meaning"][None], snapshot.sample[:_USUAL_ROWS]
        usual = 1 - snapshot.distances("meaning", words, sample)[0]
        unit = float(usual.std()) + 1e-6

        def fit(rows: Rows) -> Floats:
            cosines = 1 - snapshot.distances("meaning", words, rows)[0]
            return np.asarray(cosines - unit * aversion(query, snapshot, rows))

        graph = Diffusion().graph_for(query, snapshot, candidates)
        rows, own = graph.rows, fit(graph.rows)
        middle = float(np.median(usual))
        kind = _names_a_kind(own - middle, graph) if self.graph else 0.0
        fits = middle + _smoothed(own - middle, graph, kind) if kind else own
        if candidates is not None:
            wanted = np.isin(rows, candidates)
            rows, own, fits = rows[wanted], own[wanted], fits[wanted]
        # The picture that the words themselves fit best stays first.
        fits = np.where(own == own.max(), own, np.minimum(fits, (own.max() * 99 + own) / 100))
        allowed = snapshot.live if candidates is None else candidates
        if len(rows) < len(allowed):
            # Rows outside the region stay behind its first ones, which are all that a short
            # ranking looks at.
            limit = np.sort(fits)[-REGION_NEAREST // 2]
            if k is None or k > REGION_NEAREST // 2:
                rest = allowed[graph.nodes(allowed) < 0]
                plain = fit(rest)
                behind = plain - max(0, plain.max() - limit + 1e-6)
                rows, own = np.append(rows, rest), np.append(own, plain)
                fits = np.append(fits, behind)
        ranking = best_first(snapshot, rows, (fits - fits.max()) / unit, {"meaning": 1.0}, k)
        by_row, best = np.argsort(rows), float(fits.max())

        def note(row: int) -> Note:
            index = by_row[np.searchsorted(rows, row, sorter=by_row)]
            fit, alone = float(fits[index]), float(own[index])
            moved = min(1.0, abs(fit - alone) / max(fit - middle, unit))
            support = {"neighbours": Support(100 * float(np.mean(usual <= fit)), moved)}
            lag = (best - fit) / max(best - middle, 1e-6)
            note = _note(query, snapshot, np.array([best, fit, alone]), lag, kind)
            return note._replace(support=support if kind else {})

        return ranking._replace(note=note)


def _names_a_kind(leads: Floats, graph: FusedGraph) -> float:
    """From 0 for a description of one picture to 1 for the name of a class."""
    first = np.argsort(-leads)[:_LEADING]
    if len(leads) <= 2 * _LEADING or leads[first].mean() <= 0:
        return 0.0
    coherence = graph.neighbour_means(leads)[first].mean() / leads[first].mean()
    return float(np.interp(coherence, [_LONE, _KIND], [0, 1]))


def _smoothed(leads: Floats, graph: FusedGraph, kind: float) -> Floats:
    smooth, share = leads, _SMOOTHING * kind
    for _ in range(_STEPS):
        smooth = (1 - share) * leads + share * graph.neighbour_means(smooth)
    # Averaging lowers the best too. They keep their level, by which confidence is told.
    before, after = (float(np.sort(x)[-_LEADING:].mean()) for x in (leads, smooth))
    return np.asarray(smooth * before / max(after, 1e-6))


def _note(query: Query, snapshot: Snapshot, cosines: Floats, lag: float, kind: float) -> Note:
    """`cosines` are the best hit's, and this one's after and before smoothing."""
    if snapshot.calibration is None:
        return Note(None, "Ranked by how well it fits the words")
    best, log_odds, alone = words_log_odds(cosines, query.words, snapshot)
    if best > 0 and lag < kind * _CLEAR_MEMBER:
        log_odds = max(log_odds, best * (1 - lag / (kind * _CLEAR_MEMBER)))
    reason = "Fits the words" if alone >= 0 else "Like several of the closest results"
    return Note(float(logistic(log_odds)), reason if log_odds >= 0 else "Fits the words poorly")
