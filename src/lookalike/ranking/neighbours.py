"""Find nearest neighbours by a fixed measure, and tell which lists a change has outdated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.lists import NEIGHBOURS, NeighbourLists
from lookalike.ranking.snapshot import Snapshot

SOFTENING = 0.005
"""Added to a distance before its logarithm, so that one exact match cannot outvote all else."""

_CELLS_AT_ONCE = 2_000_000
_SHORTLIST = 3 * NEIGHBOURS


def log_distance(distances: Floats) -> Floats:
    """Summing logarithms multiplies distances, so descriptors need no common unit."""
    return np.log(np.maximum(distances, 0) + np.float32(SOFTENING))


def measured(
    snapshot: Snapshot, measure: Mapping[str, float], vectors: Mapping[str, Floats], rows: Rows
) -> Floats:
    """(q, len(rows)) weighted sums of log distances."""
    parts = (
        np.float32(weight) * log_distance(snapshot.distances(name, vectors[name], rows))
        for name, weight in measure.items()
    )
    return sum(parts, next(parts))


def nearest(values: Floats, count: int) -> Rows:
    """The positions of the `count` smallest values along the last axis, smallest first."""
    if count < values.shape[-1]:
        positions = np.argpartition(values, count, axis=-1)[..., :count]
        order = np.take_along_axis(values, positions, -1).argsort(-1, kind="stable")
        return np.take_along_axis(positions, order, -1)
    return values.argsort(-1, kind="stable")


def build_lists(
    snapshot: Snapshot, rows: Rows, measure: Mapping[str, float], names: Sequence[str]
) -> NeighbourLists:
    """The lists of `rows`, with the distances by each of `names`."""
    neighbours = np.full((len(rows), NEIGHBOURS), -1, np.int32)
    distances = np.zeros((len(rows), NEIGHBOURS, len(names)), np.float32)
    for i, (row, others, values) in enumerate(_scan(snapshot, rows, measure)):
        found = others[nearest(values, NEIGHBOURS + 1)]
        found = found[found != row][:NEIGHBOURS]
        neighbours[i, : len(found)] = found
        for column, name in enumerate(names if len(found) else ()):
            own = snapshot.vectors[name][row : row + 1]
            distances[i, : len(found), column] = snapshot.distances(name, own, found)[0]
    return NeighbourLists(rows.astype(np.int32), neighbours, distances)


def distance_tables(snapshot: Snapshot, vectors: Mapping[str, Floats]) -> dict[str, Floats]:
    """For each descriptor, the distances between all of a few pictures."""
    return {name: snapshot.between(name, matrix, matrix) for name, matrix in vectors.items()}


def lists_from_tables(
    tables: Mapping[str, Floats], base: Mapping[str, float], length: int = NEIGHBOURS
) -> NeighbourLists:
    """The neighbour lists of the pictures of some `distance_tables`, numbered from zero."""
    logs = np.asarray(sum(weight * log_distance(tables[name]) for name, weight in base.items()))
    np.fill_diagonal(logs, np.inf)
    neighbours = nearest(logs, length)[:, : max(1, len(logs) - 1)]
    distances = [np.take_along_axis(table, neighbours, 1) for table in tables.values()]
    return NeighbourLists(np.arange(len(logs)), neighbours, np.stack(distances, axis=-1))


def with_lists(snapshot: Snapshot) -> Snapshot:
    """A snapshot in memory, with the lists that a stored one has."""
    measure = dict.fromkeys(snapshot.base, 1.0)
    lists = build_lists(snapshot, snapshot.live, measure, snapshot.automatic)
    return replace(snapshot, lists=lists)


def outdated_rows(snapshot: Snapshot, lists: NeighbourLists, new: Rows, died: bool) -> Rows:
    """The new rows, those that have lost a neighbour, and those that a new row has come near."""
    if 8 * len(new) >= len(snapshot.live) or len(snapshot.live) <= len(new) + NEIGHBOURS:
        return snapshot.live
    stale = [new]
    if died:
        holders = lists.owners[~snapshot.alive[lists.neighbours].all(1)]
        current = lists.of(holders)
        stale.append(holders[~snapshot.alive[current.neighbours].all(1)])
    columns = [snapshot.automatic.index(name) for name in snapshot.base]
    for _, others, values in _scan(snapshot, new, dict.fromkeys(snapshot.base, 1.0)):
        old = others < new.min()
        reach = log_distance(lists.distances[lists.latest[others[old]], -1][:, columns]).sum(1)
        stale.append(others[old][values[old] < reach])
    rows = np.unique(np.concatenate(stale))
    return np.asarray(rows[snapshot.alive[rows]])


def _scan(
    snapshot: Snapshot, rows: Rows, measure: Mapping[str, float]
) -> Iterator[tuple[int, Rows, Floats]]:
    """For each of `rows`: the live rows that may be near it, and how remote they are."""
    step = 512 if snapshot.index else max(1, _CELLS_AT_ONCE // max(1, len(snapshot.order)))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        vectors = {name: snapshot.vectors[name][block] for name in measure}
        if snapshot.index is None:
            values = measured(snapshot, measure, vectors, snapshot.live)
            yield from ((row, snapshot.live, line) for row, line in zip(block, values, strict=True))
            continue
        for i, found in enumerate(snapshot.index.shortlist(vectors, _SHORTLIST)):
            others = found[(found >= 0) & snapshot.alive[found]]
            own = {name: matrix[i : i + 1] for name, matrix in vectors.items()}
            yield block[i], others, measured(snapshot, measure, own, others)[0]
