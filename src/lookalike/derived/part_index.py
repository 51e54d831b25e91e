"""An inverted file over the parts of a large collection. It is mapped, and never loaded.

A posting is one 64-bit number: the cell whose centre is nearest to a part, then the part's number.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.derived.runs import add_to_runs, drop_runs, runs_of
from lookalike.descriptors.parts import sign_bits
from lookalike.store.arrays import Draft, Generation

LEAST_ROWS = 20_000
"""Below this, all parts are scanned."""
PROBED = 1_200_000
"""A search reads the nearest cells until it has this many parts."""

_CELLS, _TRAINING_PER_CELL, _ITERATIONS = 1024, 40, 6
_RETRAIN_GROWTH = 8
"""The centres are chosen anew when the collection has grown by this factor."""
_NUMBER_BITS = 40
_BLOCK = 32768
_POSTINGS, _CENTRES = "part postings", "part centres"


def refresh_part_index(draft: Draft) -> None:
    """File the parts of all rows that are not filed yet."""
    bits = draft["part bits"]
    trained, filed = draft.notes.get("part index", (0, 0))
    if len(bits) < LEAST_ROWS or filed == len(bits):
        return
    import faiss

    parts = bits.reshape(-1, bits.shape[-1]).view(np.uint8)
    if len(bits) > _RETRAIN_GROWTH * trained:
        draft.replace(_CENTRES, _centres(parts))
        drop_runs(draft, _POSTINGS)
        trained, filed = len(bits), 0
    centres, step = sign_bits(draft[_CENTRES]).view(np.uint8), _BLOCK * bits.shape[1]
    for start in range(filed * bits.shape[1], len(parts), step):
        cells = faiss.knn_hamming(np.array(parts[start : start + step]), centres, 1)[1][:, 0]
        postings = cells << _NUMBER_BITS | np.arange(start, start + len(cells))
        add_to_runs(draft, _POSTINGS, postings)
    draft.notes["part index"] = [trained, len(bits)]


def part_index(generation: Generation) -> Callable[[Floats], Rows] | None:
    """What `PartTable.propose` wants, if the collection has an index of its parts."""
    if _CENTRES not in generation:
        return None
    return partial(_proposed, generation[_CENTRES], runs_of(generation, _POSTINGS))


def _centres(parts: Array) -> Floats:
    import faiss

    count = min(len(parts), _CELLS * _TRAINING_PER_CELL)
    chosen = np.sort(np.random.default_rng(0).choice(len(parts), count, replace=False))
    signs = np.unpackbits(parts[chosen], axis=1).astype(np.float32) - np.float32(0.5)
    cells = max(1, count // _TRAINING_PER_CELL)
    means = faiss.Kmeans(signs.shape[1], cells, niter=_ITERATIONS, spherical=True)
    means.train(signs)
    return np.asarray(means.centroids)


def _proposed(centres: Floats, runs: list[Array], vector: Floats) -> Rows:
    edges = [np.searchsorted(run, np.arange(len(centres) + 1) << _NUMBER_BITS) for run in runs]
    nearest_first = np.argsort(-(centres[:, : len(vector)] @ vector))
    sizes = np.diff(np.sum(edges, 0))[nearest_first]
    cells = nearest_first[: np.searchsorted(sizes.cumsum(), PROBED) + 1]
    found = [
        run[x[cell] : x[cell + 1]] for run, x in zip(runs, edges, strict=True) for cell in cells
    ]
    return np.asarray(np.concatenate(found) & (1 << _NUMBER_BITS) - 1)
