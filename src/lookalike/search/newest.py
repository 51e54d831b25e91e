"""The ranker of a search that has only a filter."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Rows
from lookalike.catalogue.selection import Selection
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note, Ranking
from lookalike.ranking.snapshot import Snapshot


@dataclass(frozen=True)
class Newest:
    """The rows that meet a filter, newest first. Each meets it fully, so all score 1.

    Attributes:
        selection: The filter, applied to the collection.
    """

    selection: Selection

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`. The candidates are the selection's own."""
        rows = self.selection.newest(k)
        return Ranking(rows, np.ones(len(rows)), {}, lambda row: Note(1.0, "It meets the filter"))
