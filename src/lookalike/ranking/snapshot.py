"""One fixed state of a collection, as rankers see it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from lookalike.arrays import Array, Floats, Mask, Rows
from lookalike.descriptors.descriptor import Descriptor
from lookalike.ranking.lists import NeighbourLists
from lookalike.ranking.query import Example
from lookalike.ranking.som import MapOptions, SelfOrganisingMap, train

SAMPLE_SIZE = 2000
_BLOCK = 16384
_REMEMBERED = 24

T = TypeVar("T")
MapKeeper = Callable[["Snapshot", MapOptions, Callable[[], SelfOrganisingMap]], SelfOrganisingMap]


class Shortlister(Protocol):
    def shortlist(self, vectors: Mapping[str, Floats], count: int) -> Rows:
        """(q, about `count`) rows that hold the nearest by the measure; -1 where there are none."""
        ...


@dataclass(frozen=True)
class Tuning:
    """What `tune` learned from labels. None leaves the label-free choice in place."""

    weights: Mapping[str, float] | None = None
    selection: Sequence[Sequence[float]] | None = None


@dataclass(eq=False)
class Snapshot:
    """Attributes:
    vectors: A float32 matrix for each descriptor, with one row for each distinct content.
    order: The start of each row's content hash. It breaks ties.
    alive: Which rows the collection still holds.
    measure: The descriptors that neighbour lists are built on.
    lists: Stored neighbour lists. Without them, a ranker builds those that it needs.
    index: Finds candidates without a scan; large collections have one.
    keep_map: Gives a stored map, or calls `train` and stores the result.
    """

    descriptors: Mapping[str, Descriptor]
    vectors: Mapping[str, Floats]
    order: Array
    alive: Mask
    measure: Sequence[str]
    lists: NeighbourLists | None = None
    index: Shortlister | None = None
    tuning: Tuning = field(default_factory=Tuning)
    keep_map: MapKeeper = lambda snapshot, options, train: train()

    def __post_init__(self) -> None:
        self._memo: OrderedDict[Hashable, Any] = OrderedDict()
        self._memo_lock = threading.RLock()

    @cached_property
    def live(self) -> Rows:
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
        return [name for name, descriptor in self.descriptors.items() if descriptor.automatic]

    def example(self, row: int) -> Example:
        return Example({name: matrix[row] for name, matrix in self.vectors.items()}, row)

    def subset(self, rows: Rows) -> "Snapshot":
        """A snapshot in memory that knows only `rows`, numbered from zero."""
        vectors = {name: matrix[rows] for name, matrix in self.vectors.items()}
        alive = np.ones(len(rows), bool)
        return Snapshot(self.descriptors, vectors, self.order[rows], alive, self.measure)

    def distances(self, name: str, queries: Floats, rows: Rows) -> Floats:
        """(q, len(rows)) distances by one descriptor."""
        matrix = self.vectors[name]
        if 3 * len(rows) < len(matrix):
            return self.between(name, queries, matrix.take(rows, 0))
        # Reading the mapped matrix where it lies is quicker than copying most of it.
        starts = range(0, len(matrix), _BLOCK)
        whole = np.hstack([self.between(name, queries, matrix[i : i + _BLOCK]) for i in starts])
        return whole if rows is self.live and len(rows) == len(matrix) else whole.take(rows, 1)

    def between(self, name: str, queries: Floats, vectors: Floats) -> Floats:
        descriptor = self.descriptors[name]
        if descriptor.mixed_units:
            queries, vectors = queries / self.spread(name), vectors / self.spread(name)
        return descriptor.distance(queries, vectors)

    def spread(self, name: str) -> Floats:
        """Each dimension's standard deviation; one where it never varies."""

        def compute() -> Floats:
            deviation = self.vectors[name][self.sample].std(0)
            return np.where(deviation > 1e-9, deviation, 1).astype(np.float32)

        return self.remember(("spread", name), compute)

    def joined(self, names: Sequence[str], vectors: Mapping[str, Floats]) -> Floats:
        """Vectors side by side, scaled so that no unit and no descriptor outweighs another."""
        return np.concatenate([vectors[name] / self._scale(name) for name in names], axis=-1)

    def features(self, names: Sequence[str], rows: Rows) -> Floats:
        return self.joined(names, {name: self.vectors[name][rows] for name in names})

    def som(self, options: MapOptions) -> SelfOrganisingMap:
        """The map, with every row placed on it."""
        return self.remember(
            options, lambda: self.keep_map(self, options, partial(self._make_som, options))
        )

    def remember(self, key: Hashable, build: Callable[[], T]) -> T:
        """What `build` gives, kept with this snapshot for as long as it is in use."""
        with self._memo_lock:
            if key not in self._memo:
                self._memo[key] = build()
            self._memo.move_to_end(key)
            if len(self._memo) > _REMEMBERED + 2 * len(self.descriptors):
                self._memo.popitem(last=False)
            return cast(T, self._memo[key])

    def _scale(self, name: str) -> Floats:
        def compute() -> Floats:
            if self.descriptors[name].mixed_units:
                return self.spread(name) * np.float32(self.vectors[name].shape[1] ** 0.5)
            total = self.vectors[name][self.sample].var(0).sum()
            return np.asarray(total**0.5 if total > 1e-18 else 1, np.float32)

        return self.remember(("scale", name), compute)

    def _make_som(self, options: MapOptions) -> SelfOrganisingMap:
        scales = [np.broadcast_to(self._scale(x), self.vectors[x].shape[1:]) for x in options.by]
        weights = train(self.features(options.by, self.sample), options, len(self.live))
        empty = SelfOrganisingMap(
            options.by, weights, np.concatenate(scales), np.zeros((0, 2), int)
        )
        return empty.extended(self.vectors)
