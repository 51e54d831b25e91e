"""One descriptor's own distance, with nothing added."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranking, best_first
from lookalike.ranking.snapshot import Snapshot


@dataclass(frozen=True)
class Plain:
    """Rank by one descriptor's own distance, with nothing added.

    Scores are cosine similarities where the distance is the cosine, else minus the distance.

    Attributes:
        descriptor: Its name.
    """

    descriptor: str

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else candidates
        distances = query_distances(query, snapshot, self.descriptor, rows)
        scores = snapshot.descriptors[self.descriptor].is_angular - distances
        return best_first(snapshot, rows, scores, {self.descriptor: 1.0}, k)


def query_distances(query: Query, snapshot: Snapshot, name: str, rows: Rows) -> Floats:
    """Each row's mean distance from the likes, less half of that from the unlikes."""
    vectors, shares = query.targets(name)
    return np.asarray(shares @ snapshot.distances(name, vectors, rows))
