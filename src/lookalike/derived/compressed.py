"""Candidates from a compressed Faiss index, for collections too large to scan at each query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.ranking.neighbours import nearest

LEAST_ROWS = 8_000
"""Below this, exact neighbour lists are about as quick to build."""
MAX_TAIL = 4_000
"""Rows newer than the index are scanned. Past this many, they are added to it."""

_DIMENSIONS = 256
_BLOCK = 32768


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

    def __init__(
        self, stored: StoredIndex, vectors: Mapping[str, Floats], measure: Sequence[str]
    ) -> None:
        self._stored, self._covered = stored, stored.covered
        self._vectors, self._measure = vectors, measure

    @cached_property
    def _index(self) -> Any:
        return _load(self._stored)

    @cached_property
    def _tail(self) -> Floats:
        return _joined(self._vectors, self._measure, slice(self._covered, None))

    def shortlist(self, vectors: Mapping[str, Floats], count: int) -> Rows:
        import faiss

        queries = _joined(vectors, self._measure, slice(None))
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
            found = np.hstack([found, self._covered + nearest(-queries @ self._tail.T, count)])
        return np.asarray(found)


def build_index(vectors: Mapping[str, Floats], measure: Sequence[str], old: Array | None) -> Array:
    """A serialised index over all rows. `old` is extended until they outnumber its design."""
    import faiss

    count = len(vectors[measure[0]])
    index = None if old is None else faiss.deserialize_index(old)
    if index is None or count > 4 * faiss.extract_index_ivf(index).nlist ** 2:
        cells = round(count**0.5)
        chosen = np.sort(np.random.default_rng(0).permutation(count)[: max(10_000, 40 * cells)])
        training = _joined(vectors, measure, chosen)
        layout = f"PCAR{_DIMENSIONS},IVF{cells},PQ{_DIMENSIONS // 2}x4fs"
        index = faiss.index_factory(training.shape[1], layout)
        index.train(training)
    for start in range(index.ntotal, count, _BLOCK):
        index.add(_joined(vectors, measure, slice(start, start + _BLOCK)))
    return np.asarray(faiss.serialize_index(index))


def _joined(vectors: Mapping[str, Floats], measure: Sequence[str], rows: Rows | slice) -> Floats:
    return np.hstack([vectors[name][rows] for name in measure])
