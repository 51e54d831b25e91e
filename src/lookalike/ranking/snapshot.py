"""One fixed state of a collection, as rankers see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from lookalike.arrays import Array, Floats, Mask, Rows
from lookalike.caching import Cached
from lookalike.descriptors.descriptor import Descriptor
from lookalike.encoders.encoder import Calibration
from lookalike.ranking.lists import NeighbourLists
from lookalike.ranking.parts import PartTable
from lookalike.ranking.query import Example
from lookalike.ranking.som import SelfOrganisingMap

SAMPLE_SIZE = 2000
"""How many rows stand for the collection where its statistics are needed."""

_BLOCK = 16384


class Shortlister(Protocol):
    """Finds near rows without a scan."""

    def shortlist(self, vectors: Mapping[str, Floats], count: int) -> Rows:
        """(q, about `count`) rows that hold the nearest by the base; -1 where there are none."""
        ...

    def along(self, directions: Mapping[str, Floats], count: int) -> Rows:
        """The same for one query by inner product, which suits a vector unlike any picture's."""
        ...


@dataclass(frozen=True)
class Tuning:
    """What `tune` learned from labels. None leaves the label-free choice in place.

    Attributes:
        weights: What `auto` adds to the base, by descriptor.
        selection: The matrix by which `selected` makes its fusion vector.
    """

    weights: Mapping[str, float] | None = None
    selection: Sequence[Sequence[float]] | None = None


@dataclass(eq=False)
class Snapshot(Cached):
    """A collection's arrays at one moment. A row is one distinct picture.

    Attributes:
        descriptors: By name.
        vectors: A float32 matrix for each descriptor.
        order: The start of each row's content hash. It breaks ties.
        alive: Which rows the collection still holds.
        base: The descriptors that the neighbour graph is built on.
        lists: Stored neighbour lists. Without them, a ranker builds those that it needs.
        index: Finds candidates without a scan; large collections have one.
        tuning: What was learned from labels.
        maps: The self-organising maps that are trained so far, by the `repr` of their options.
        keypoints: From rows to the keypoints of each. None if there are none.
        parts: The parts of all rows. None if the encoder gives none.
        calibration: What the cosines of `meaning` mean, if that is known.
    """

    descriptors: Mapping[str, Descriptor]
    vectors: Mapping[str, Floats]
    order: Array
    alive: Mask
    base: Sequence[str]
    lists: NeighbourLists | None = None
    index: Shortlister | None = None
    tuning: Tuning = field(default_factory=Tuning)
    maps: dict[str, SelfOrganisingMap] = field(default_factory=dict)
    keypoints: Callable[[Rows], list[Array]] | None = None
    parts: PartTable | None = None
    calibration: Calibration | None = None

    @cached_property
    def live(self) -> Rows:
        """The rows that the collection still holds."""
        return np.flatnonzero(self.alive)

    @cached_property
    def sample(self) -> Rows:
        """The rows with the lowest hashes: random, yet the same however the index was built."""
        rows = self.live
        if len(rows) > SAMPLE_SIZE:
            rows = rows[np.argpartition(self.order[rows], SAMPLE_SIZE)[:SAMPLE_SIZE]]
        return rows[np.argsort(self.order[rows])]

    @cached_property
    def automatic(self) -> list[str]:
        """The descriptors that `auto` weighs."""
        return [name for name, x in self.descriptors.items() if x.automatic or name in self.base]

    def example(self, row: int) -> Example:
        """A row as the example of a query."""
        vectors, read = {name: matrix[row] for name, matrix in self.vectors.items()}, self.keypoints
        return Example(vectors, row, keypoints=(lambda: read(np.array([row]))[0]) if read else None)

    def subset(self, rows: Rows) -> Snapshot:
        """A snapshot in memory that knows only `rows`, numbered from zero."""
        vectors = {name: matrix[rows] for name, matrix in self.vectors.items()}
        alive, read = np.ones(len(rows), bool), self.keypoints
        part = Snapshot(self.descriptors, vectors, self.order[rows], alive, self.base)
        part.keypoints = (lambda chosen: read(rows[chosen])) if read else None
        part.calibration = self.calibration
        return part

    def distances(self, name: str, queries: Floats, rows: Rows) -> Floats:
        """The (q, len(rows)) distances by one descriptor from (q, dimensions) `queries`."""
        matrix = self.vectors[name]
        if 3 * len(rows) < len(matrix):
            return self.between(name, queries, matrix.take(rows, 0))
        # Reading the mapped matrix where it lies is quicker than copying most of it.
        starts = range(0, len(matrix), _BLOCK)
        whole = np.hstack([self.between(name, queries, matrix[i : i + _BLOCK]) for i in starts])
        return whole if rows is self.live and len(rows) == len(matrix) else whole.take(rows, 1)

    def between(self, name: str, queries: Floats, vectors: Floats) -> Floats:
        """The (q, n) distances by one descriptor between any two sets of its vectors."""
        descriptor = self.descriptors[name]
        if descriptor.mixed_units:
            deviation = self.cached(standard_deviations, name)
            queries, vectors = queries / deviation, vectors / deviation
        return descriptor.compare(queries, vectors)


def standard_deviations(snapshot: Snapshot, name: str) -> Floats:
    """The standard deviation of each dimension of a descriptor; one where it never varies."""
    deviation = snapshot.vectors[name][snapshot.sample].std(0)
    return np.where(deviation > 1e-9, deviation, 1).astype(np.float32)
