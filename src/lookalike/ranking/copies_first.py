"""A stage that puts an example's own copies before all that another ranker finds."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Rows
from lookalike.ranking.query import MOST_EXAMPLES_VERIFIED, Query
from lookalike.ranking.ranker import Note, Ranker, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot

LEAST_COPY_SCORE = 0.95
"""Verified copies score from here to just under the 1 of an identical picture."""

_COPY_SCORE_RANGE = 0.049


@dataclass(frozen=True)
class CopiesFirst:
    """Identical pictures, then verified copies, then the rest in another ranker's order.

    Attributes:
        rest: The ranker of all other pictures. Its scores must stay under `LEAST_COPY_SCORE`.
        verify: Whether to look for edited copies, beside identical pictures.
    """

    rest: Ranker
    verify: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        ranking = self.rest.rank(query, snapshot, candidates, k)
        if not (first := self._promoted(query, candidates)):
            return ranking
        others = ~np.isin(ranking.rows, list(first))
        rows = np.concatenate([list(first), ranking.rows[others]])
        scores = np.concatenate([list(first.values()), ranking.scores[others]])

        def note(row: int) -> Note:
            if row not in first:
                return ranking.note(row)
            return Note(1.0, "The same picture" if first[row] == 1 else "An edited copy")

        return best_first(snapshot, rows, scores, ranking.weights, k)._replace(note=note)

    def _promoted(self, query: Query, candidates: Rows | None) -> dict[int, float]:
        scores: dict[int, float] = {}
        if self.verify and len(query.likes) <= MOST_EXAMPLES_VERIFIED:
            rejected = {row for unlike in query.unlikes for row in unlike.identical}
            for like in query.likes:
                found = like.find_copies(candidates) if like.find_copies else {}
                for row in found.keys() - rejected:
                    scores[row] = LEAST_COPY_SCORE + _COPY_SCORE_RANGE * found[row]
        identical = [row for like in query.likes for row in like.identical]
        if candidates is not None:
            identical = np.intersect1d(identical, candidates).astype(int).tolist()
        return scores | dict.fromkeys(identical, 1.0)
