"""A stage that looks for what a sketch shows, where the collection has no drawing like it."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Rows
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranker, Ranking
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.words import Words

_SURE = 0.8
"""Sketches resemble all line drawings a little, so an ordinary hit must be this sure to stay."""


@dataclass(frozen=True)
class Sketched:
    """Among icons, a line drawing finds its like. Among photographs, it finds its subject.

    Attributes:
        ordinary: The ranker for any other example.
    """

    ordinary: Ranker

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        ranking = self.ordinary.rank(query, snapshot, candidates, k)
        like, *others = query.likes
        if others or query.hints or like.row is not None or like.subject is None:
            return ranking
        sure = max((ranking.note(row).confidence or 0 for row in ranking.rows[:1]), default=1)
        if sure >= _SURE or (subject := like.subject()) is None:
            return ranking
        hinted = Query([], query.unlikes, {"meaning": subject})
        found = Words().rank(hinted, snapshot, candidates, k)
        scores = dict(zip(found.rows.tolist(), found.scores.tolist(), strict=True))

        def note(row: int) -> Note:
            # A sketch says too little for any photograph to be called a good match.
            guess = min(sure, GOOD_MATCH * _SURE) * float(np.exp(scores[row] / 2))
            return Note(guess, "Ranked by what the sketch seems to show")

        return found._replace(note=note)
