"""Rank by words. A class name spreads to the neighbours of its hits; a sentence does not."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.confidence import logistic, words_log_odds
from lookalike.ranking.diffusion import REGION_NEAREST, Diffusion
from lookalike.ranking.graph import FusedGraph
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranking, Support, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import aversion

_LEADING = 10
"""How many first hits tell whether the words name a kind."""
_LONE, _KIND = 0.55, 0.75
"""The share of their lead that their neighbours have too: for one picture's own description, and
for the name of a class. Smoothing sets in between the two."""
_SMOOTHING, _STEPS = 0.75, 6
"""What the neighbours' mean counts against a picture's own cosine, and how often it is taken."""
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
        fits = _smoothed(own, graph, float(np.median(usual))) if self.graph else own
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
        by_row = np.argsort(rows)

        def note(row: int) -> Note:
            index = by_row[np.searchsorted(rows, row, sorter=by_row)]
            lead = max(float(fits[index] - np.median(usual)), 1e-6)
            percentile = 100 * float(np.mean(usual <= fits[index]))
            support = Support(percentile, min(1.0, abs(float(fits[index] - own[index])) / lead))
            return _note(query, snapshot, fits[index], own[index], support)

        return ranking._replace(note=note)


def _smoothed(cosines: Floats, graph: FusedGraph, usual: float) -> Floats:
    leads = cosines - usual
    first = np.argsort(-leads)[:_LEADING]
    lead = float(leads[first].mean())
    if len(leads) <= 2 * _LEADING or lead <= 0:
        return cosines
    coherence = graph.neighbour_means(leads)[first].mean() / lead
    share = _SMOOTHING * np.interp(coherence, [_LONE, _KIND], [0, 1])
    smooth = leads
    for _ in range(_STEPS):
        smooth = (1 - share) * leads + share * graph.neighbour_means(smooth)
    # Averaging lowers the best too. They keep their level, by which confidence is told.
    return np.asarray(usual + smooth * lead / max(np.sort(smooth)[-_LEADING:].mean(), 1e-6))


def _note(query: Query, snapshot: Snapshot, fit: float, own: float, support: Support) -> Note:
    if snapshot.calibration is None:
        return Note(None, "Ranked by how well it fits the words", support={"neighbours": support})
    sure, alone = logistic(words_log_odds(np.array([fit, own]), query.words, snapshot.calibration))
    reason = "Fits the words" if alone >= GOOD_MATCH else "Like several of the closest results"
    if sure < GOOD_MATCH:
        reason = "Fits the words only loosely"
    return Note(float(sure), reason, support={"neighbours": support})
