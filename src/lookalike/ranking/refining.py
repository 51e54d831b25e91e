"""A stage that orders the best of another ranker's hits by costlier evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking import confidence
from lookalike.ranking.close_up import CloseUp
from lookalike.ranking.geometry import BY_CHANCE, distance_factor
from lookalike.ranking.neighbours import log_distance
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note, Ranker, Ranking, Support, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import stacked

SHORTLIST = 256
"""Enough pictures for whitening to learn what they have in common."""
GAIN = 2.5
"""What the close-up adds to a score at most. It moves a hit within its kind, not out of it."""

_SAME_OBJECT = 15
"""Matching points that take more than a shared detail."""
_SLACK = 5
"""Places are compared as ratios, after adding this, so that a swap at the top is no big move."""
_BY_NEIGHBOURS = 0.5
"""From this share of the decision on, the graph is a hit's reason."""


@dataclass(frozen=True)
class Refined:
    """Adds whitening, keypoints and a short walk to a shortlist, and says how sure each hit is.

    Attributes:
        first: The ranker of the shortlist and of all behind it, with scores as `Diffusion` gives.
        fusion, graph: As `Auto` has them.
    """

    first: Ranker
    fusion: bool = True
    graph: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        own = [r for x in (*query.likes, *query.unlikes) for r in (x.row, *x.identical)]
        depth = None if k is None else max(k, SHORTLIST + len(own))
        ranking = self.first.rank(query, snapshot, candidates, depth)
        rows, scores, weights = ranking.rows, ranking.scores.astype(float), ranking.weights
        places = np.flatnonzero(~np.isin(rows, [x for x in own if x is not None]))[:SHORTLIST]
        if not len(places):
            return best_first(snapshot, rows, scores, weights, k)
        close_up = CloseUp(query, snapshot, rows[places], self.fusion)
        if not query.hints:  # Words ask for something else than the example itself.
            scores[places] += GAIN * (close_up.walked() if self.graph else close_up.direct())
            scores[np.isin(rows, [x.row for x in query.likes if x.row is not None])] += GAIN
            weights = dict.fromkeys(weights, 0.0) | close_up.shares
            weights = {x: (w + ranking.weights.get(x, 0)) / 2 for x, w in weights.items()}
        ranking = best_first(snapshot, rows, scores, weights, depth)
        notes = Notes(query, snapshot, ranking, close_up, scores[places], self.graph)
        return Ranking(ranking.rows[:k], ranking.scores[:k], weights, notes)


@dataclass(frozen=True, eq=False)
class Notes:
    """The notes of one refined ranking, each made when it is asked for.

    Attributes:
        query, snapshot, ranking: The search.
        close_up: The evidence on its shortlist.
        scores: The final scores of that shortlist.
        has_graph: Whether walks took part.
    """

    query: Query
    snapshot: Snapshot
    ranking: Ranking
    close_up: CloseUp
    scores: Floats
    has_graph: bool

    @cached_property
    def features(self) -> Floats:
        """What the confidence in each row of the shortlist is computed from."""
        return confidence.example_features(self.close_up, self.snapshot)

    def __call__(self, row: int) -> Note:
        place, node = self._places[row], self._nodes.get(row)
        if node is None:
            # It is an example's own row, or lies behind the shortlist.
            behind = self._confidences[self.scores < self.ranking.scores[place]]
            return Note(float(behind.max() if len(behind) else self._beyond[place]))
        sure = float(self._confidences[node])
        if self.query.hints:
            return Note(sure)
        support, reason = {}, None
        if self.has_graph:
            here, alone = self._final_places[node] + _SLACK, self._direct_places[node] + _SLACK
            moved = float(1 - min(here, alone) / max(here, alone))
            support["neighbours"] = Support(self._percentile(place), moved)
            if here < alone and moved >= _BY_NEIGHBOURS:
                reason = "Like several of the closest results"
        if (points := int(self._points[node])) > BY_CHANCE:
            share = self._share_of_keypoints(node) * (1 - sum(x.weight for x in support.values()))
            ahead = int((self._points > points).sum())
            support["keypoints"] = Support(self._percentile(ahead), share)
            if points >= _SAME_OBJECT:
                reason = f"The same object or place: {points} points match"
        return Note(sure, reason, support=support)

    @cached_property
    def _confidences(self) -> Floats:
        log_odds = confidence.example_log_odds(self.features, self.snapshot)
        words = self.query.hints.get("meaning")
        if words is not None and self.snapshot.calibration:
            cosines = self.snapshot.vectors["meaning"][self.close_up.rows] @ words
            by_words = confidence.words_log_odds(cosines, self.query.words, self.snapshot)
            log_odds = (log_odds + by_words) / 2
        return confidence.dealt_by_place(confidence.logistic(log_odds), self.scores)

    @cached_property
    def _beyond(self) -> Floats:
        """By place, the confidence in rows behind the shortlist. It never rises again."""
        snapshot, (rows, scores, *_) = self.snapshot, self.ranking
        liked = stacked(self.query.likes, snapshot.base)
        apart = np.mean([snapshot.distances(x, liked[x], rows) for x in snapshot.base], 0).min(0)
        log_odds = confidence.log_odds_alone(snapshot, apart)
        least = self._confidences.min()
        own = np.where(scores < self.scores.min(), confidence.logistic(log_odds), least)
        return np.minimum.accumulate(np.minimum(own, least))

    @cached_property
    def _places(self) -> dict[int, int]:
        return {row: place for place, row in enumerate(self.ranking.rows.tolist())}

    @cached_property
    def _nodes(self) -> dict[int, int]:
        return {row: node for node, row in enumerate(self.close_up.rows.tolist())}

    @cached_property
    def _points(self) -> Rows:
        return np.asarray(self.close_up.points.max(0))

    @cached_property
    def _final_places(self) -> Rows:
        return np.asarray((-self.scores).argsort().argsort())

    @cached_property
    def _direct_places(self) -> Rows:
        return np.asarray(self.close_up.logs_to_likes.argsort().argsort())

    def _share_of_keypoints(self, node: int) -> float:
        """Of all that the row is nearer than the middle of the shortlist, what they account for."""
        gain = -float(np.log(distance_factor(self._points[node])))
        logs = log_distance(self.close_up.whitened.min(0))
        return gain / (gain + max(0.0, float(np.median(logs) - logs[node])))

    def _percentile(self, ahead: int) -> float:
        return float(100 * (1 - ahead / len(self.snapshot.live)))
