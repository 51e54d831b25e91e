"""Neighbour lists, kept as a log so that a change appends and never rewrites."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookalike.arrays import Floats, Rows

NEIGHBOURS = 40


@dataclass(frozen=True, eq=False)
class NeighbourLists:
    """A row's list is the last record that it owns.

    Attributes:
        owners: (records,) rows.
        neighbours: (records, NEIGHBOURS) rows, nearest first by the measure; -1 past the last.
        distances: (records, NEIGHBOURS, automatic descriptors). With these at hand, edges can be
            weighted anew for each query without touching a vector.
    """

    owners: Rows
    neighbours: Rows
    distances: Floats

    @cached_property
    def latest(self) -> Rows:
        """Each row's record; -1 for a row without one."""
        latest = np.full(int(self.owners.max(initial=-1)) + 1, -1)
        np.maximum.at(latest, self.owners, np.arange(len(self.owners)))
        return latest

    def of(self, rows: Rows) -> NeighbourLists:
        """The current lists of some rows, one record for each."""
        records = self.latest[rows]
        return NeighbourLists(rows, self.neighbours[records], self.distances[records])
