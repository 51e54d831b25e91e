"""Direct evidence for a whole query: examples, feedback, words and a colour together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.neighbours import log_distance, measured
from lookalike.ranking.query import UNLIKE_WEIGHT, Example, Query
from lookalike.ranking.snapshot import Snapshot

_REFERENCE_ROWS = 256


def stacked(examples: Sequence[Example], names: Sequence[str]) -> dict[str, Floats]:
    """For each named descriptor, a matrix with one row for each example."""
    return {name: np.stack([example.vectors[name] for example in examples]) for name in names}


def typical_deviation(snapshot: Snapshot, name: str) -> float:
    """How much the log distance by one descriptor varies between any two pictures."""
    return snapshot.cached(_typical_deviation, name)


def _typical_deviation(snapshot: Snapshot, name: str) -> float:
    rows = snapshot.sample[:_REFERENCE_ROWS]
    table = log_distance(snapshot.distances(name, snapshot.vectors[name][rows[:64]], rows))
    others = table[np.eye(len(table), len(rows)) == 0]
    return max(float(others.std()), 1e-3) if others.size else 1.0


def reweighted(query: Query, snapshot: Snapshot, weights: Mapping[str, float]) -> dict[str, float]:
    """Relevance feedback: a descriptor gains where the likes lie closer together than the rest."""
    if len(query.likes) < 2:
        return dict(weights)
    others = [*query.unlikes] or [snapshot.example(row) for row in snapshot.sample[:32]]
    count, gains = len(query.likes), {}
    for name in weights:
        vectors = stacked([*query.likes, *others], [name])[name]
        table = log_distance(snapshot.between(name, vectors[:count], vectors))
        gap = table[:, count:].mean() - table[:, :count][~np.eye(count, dtype=bool)].mean()
        gains[name] = float(np.clip(gap / typical_deviation(snapshot, name), -2, 2))
    trust, best = count / (count + 4), max(gains.values())
    return {name: weights[name] * float(np.exp(trust * (gains[name] - best))) for name in weights}


def aversion(query: Query, snapshot: Snapshot, rows: Rows) -> Floats:
    """What each row loses for being near the unlikes, in standard deviations. Never negative."""
    if not query.unlikes:
        return np.zeros(len(rows), np.float32)
    direct = Direct(Query(query.unlikes), snapshot, dict.fromkeys(snapshot.base, 1.0))
    return np.asarray(UNLIKE_WEIGHT * direct.scores(rows).clip(0), np.float32)


@dataclass(frozen=True)
class Direct:
    """Scores that compare the query with each row alone, in standard deviations."""

    query: Query
    snapshot: Snapshot
    weights: Mapping[str, float]

    def log_distance(self, examples: Sequence[Example], rows: Rows) -> Floats:
        """(examples, rows) log distances, summed over the descriptors by their weights."""
        if not examples:
            return np.zeros((0, len(rows)), np.float32)
        return measured(self.snapshot, self.weights, stacked(examples, list(self.weights)), rows)

    def scores(self, rows: Rows, logs: Floats | None = None) -> Floats:
        """`logs` is the likes' and unlikes' log distance from `rows`, if it is known already."""
        whole = len(rows) == len(self.snapshot.live)
        parts = self._parts(rows, logs)
        usual = parts if whole else self._parts(self.snapshot.sample[:_REFERENCE_ROWS], None)
        return np.asarray(
            sum((x - y.mean()) / (y.std() + 1e-9) for x, y in zip(parts, usual, strict=True))
        )

    def _parts(self, rows: Rows, logs: Floats | None) -> list[Floats]:
        likes, unlikes = self.query.likes, self.query.unlikes
        logs = self.log_distance([*likes, *unlikes], rows) if logs is None else logs
        hints = self.query.hints.items()
        parts = [-self.snapshot.distances(name, vector[None], rows)[0] for name, vector in hints]
        if likes:
            parts.append(-logs[: len(likes)].mean(0))
        if unlikes:
            away = logs[len(likes) :].mean(0)
            parts[-1] = parts[-1] + UNLIKE_WEIGHT * away * (1 if likes else self._hint_unit())
        return parts

    def _hint_unit(self) -> float:
        """The deviation of the last hint's distances over that of the unlikes' log distance."""
        rows = self.snapshot.sample[:_REFERENCE_ROWS]
        name, vector = list(self.query.hints.items())[-1]
        deviation = self.snapshot.distances(name, vector[None], rows).std()
        return float(deviation / (self.log_distance(self.query.unlikes, rows).mean(0).std() + 1e-9))
