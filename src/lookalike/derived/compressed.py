"""Candidates from a compressed Faiss index, for collections too large to scan at each query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.distances import cosine, euclidean, unit
from lookalike.ranking.neighbours import nearest
from lookalike.ranking.snapshot import Snapshot

LEAST_ROWS = 8_000
"""Below this, exact neighbour lists are about as quick to build."""
MAX_TAIL = 4_000
"""Rows newer than the index are scanned. Past this many, they are added to it."""

_DIMENSIONS = 256
_BLOCK = 32768
_MIDDLE_ROWS = 256
_FAR = 100.0
"""So far out, the lengths of the compressed vectors no longer matter."""


@dataclass(frozen=True)
class StoredIndex:
    """What `build_index` gave for the first `covered` rows, and a `key` that no other index has."""

    key: str
    covered: int
    serialised: Array = field(compare=False)


@lru_cache(maxsize=2)
def _load(stored: StoredIndex) -> Any:
    """Kept from one snapshot to the next, or each added picture would load the whole index."""
    import faiss

    return faiss.deserialize_index(stored.serialised)


class CompressedIndex:
    """An inverted file of 4-bit product codes over the rows that it covers, and a tail."""

    def __init__(self, stored: StoredIndex, snapshot: Snapshot) -> None:
        self._stored, self._covered, self._vectors = stored, stored.covered, snapshot.vectors
        self._base = [snapshot.descriptors[name] for name in snapshot.base]

    @cached_property
    def _index(self) -> Any:
        return _load(self._stored)

    @cached_property
    def _tail(self) -> Floats:
        return _joined(self._vectors, self._base, slice(self._covered, None))

    @cached_property
    def _tail_squares(self) -> Floats:
        return np.asarray(np.square(self._tail).sum(1))

    def shortlist(self, vectors: Mapping[str, Floats], count: int) -> Rows:
        """See `Shortlister.shortlist`."""
        return self._nearest(_joined(vectors, self._base, slice(None)), count)

    def along(self, directions: Mapping[str, Floats], count: int) -> Rows:
        """See `Shortlister.along`. The nearest to a far point have the largest inner product."""
        middle = _joined(self._vectors, self._base, slice(_MIDDLE_ROWS)).mean(0)
        direction = np.hstack([directions[x.name] for x in self._base])
        return self._nearest((middle + _FAR * direction)[None], count)

    def _nearest(self, queries: Floats, count: int) -> Rows:
        import faiss

        cells = faiss.extract_index_ivf(self._index).nlist
        # A query's long shortlist is worth more cells than each of a million neighbour lists.
        probes = max(8, count // 16, 6 * count * cells // self._covered)
        parameters = faiss.SearchParametersIVF()
        parameters.nprobe = min(cells, probes)
        threads = faiss.omp_get_max_threads()
        # For one query, further threads would only spin, and slow the work that follows.
        faiss.omp_set_num_threads(min(threads, len(queries)))
        _, found = self._index.search(queries, count, params=parameters)
        faiss.omp_set_num_threads(threads)
        if len(self._tail):
            distances = self._tail_squares - 2 * queries @ self._tail.T
            found = np.hstack([found, self._covered + nearest(distances, count)])
        return np.asarray(found)


def is_worthwhile(snapshot: Snapshot) -> bool:
    """Whether the collection is large, and its base has distances that Faiss can stand in for."""
    base = [snapshot.descriptors[name] for name in snapshot.base]
    is_plain = all((x.is_angular or x.compare is euclidean) and not x.mixed_units for x in base)
    return is_plain and len(snapshot.order) >= LEAST_ROWS


def build_index(snapshot: Snapshot, old: Array | None) -> Array:
    """A serialised index over all rows. `old` is extended until they outnumber its design."""
    import faiss

    count, base = len(snapshot.order), [snapshot.descriptors[name] for name in snapshot.base]
    index = None if old is None else faiss.deserialize_index(old)
    if index is None or count > 4 * faiss.extract_index_ivf(index).nlist ** 2:
        cells = round(count**0.5)
        chosen = np.sort(np.random.default_rng(0).permutation(count)[: max(10_000, 40 * cells)])
        training = _joined(snapshot.vectors, base, chosen)
        layout = f"PCAR{_DIMENSIONS},IVF{cells},PQ{_DIMENSIONS // 2}x4fs"
        if training.shape[1] < _DIMENSIONS:
            layout = f"IVF{cells},SQ8"
        index = faiss.index_factory(training.shape[1], layout)
        index.train(training)
    for start in range(index.ntotal, count, _BLOCK):
        index.add(_joined(snapshot.vectors, base, slice(start, start + _BLOCK)))
    return np.asarray(faiss.serialize_index(index))


def _joined(
    vectors: Mapping[str, Floats], base: Sequence[Descriptor], rows: Rows | slice
) -> Floats:
    """Vectors between which the Euclidean distance follows the base's own."""
    parts = [(x, vectors[x.name][rows]) for x in base]
    return np.hstack([unit(part) if x.compare is cosine else part for x, part in parts])
