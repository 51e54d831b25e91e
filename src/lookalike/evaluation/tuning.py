"""Learn weights and features from labels, and keep what wins on pictures that were left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.errors import InputError
from lookalike.evaluation.labels import load_judgements
from lookalike.evaluation.metrics import average_precision
from lookalike.evaluation.significance import PairedTest, paired_test
from lookalike.evaluation.tables import Table
from lookalike.indexing.update import Progress
from lookalike.ranking.auto import Auto
from lookalike.ranking.concat import V1_TO_V4, Selected
from lookalike.ranking.neighbours import build_lists
from lookalike.ranking.query import Example, Query
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.selection import select_with_labels
from lookalike.ranking.snapshot import Snapshot, Tuning
from lookalike.search.library import FolderPath, Library
from lookalike.search.view import View

_FOLDS, _MOST_PICTURES, _TRAINING_QUERIES = 3, 3000, 150
_STEPS = (0.15, 0.5, 1.5)
_LEAST_GAIN = 0.002


class Trial(NamedTuple):
    """Mean average precision on left-out pictures, without and with what was learned."""

    before: float
    after: float
    test: PairedTest
    kept: bool


@dataclass(frozen=True)
class TuningReport:
    trials: dict[str, Trial]
    tuning: Tuning
    unmatched: Sequence[str]

    def tables(self) -> list[Table]:
        rows: list[list[str | float]] = [
            [name, t.before, t.after, t.test.mean, t.test.p, "kept" if t.kept else "not kept"]
            for name, t in self.trials.items()
        ]
        weights = ", ".join(f"{x} {w:g}" for x, w in (self.tuning.weights or {}).items())
        columns = ["Method", "Label-free", "Tuned", "Gain", "p", "Result"]
        return [
            Table(
                "mAP on left-out pictures", columns, rows, weights and f"Added weights: {weights}"
            )
        ]

    def as_dict(self) -> dict[str, Any]:
        methods = {x: t._asdict() | {"test": t.test._asdict()} for x, t in self.trials.items()}
        return {"methods": methods, "weights": self.tuning.weights}


def tune(library: Library, labels: FolderPath | None, progress: Progress) -> TuningReport:
    view = library.view()
    judgements = load_judgements(labels, [file.path for file in view.listing[0]], library.roots)
    whole, classes = _labelled(view, judgements.classes)
    folds = np.empty(len(classes), int)
    folds[np.lexsort((whole.order, classes))] = np.arange(len(classes)) % _FOLDS
    learners: dict[str, tuple[Ranker, Callable[[Snapshot, Array], Tuning]]] = {
        "auto": (Auto(), _learn_weights),
        "selected": (Selected(), _learn_features),
    }
    trials: dict[str, Trial] = {}
    kept: dict[str, Any] = {}
    for number, (name, (ranker, learn)) in enumerate(learners.items()):
        scores = []
        for fold in range(_FOLDS):
            progress(number * _FOLDS + fold, len(learners) * _FOLDS)
            training, known = (
                _with_lists(whole.subset(np.flatnonzero(folds != fold))),
                classes[folds != fold],
            )
            left_out = np.flatnonzero((folds == fold) & np.isin(classes, known))
            queries = [(Example(whole.example(int(row)).vectors), classes[row]) for row in left_out]
            tunings = Tuning(), learn(training, known)
            scores.append(
                [_precisions(ranker, replace(training, tuning=t), known, queries) for t in tunings]
            )
        before, after = np.hstack(scores)
        test = paired_test(after, before)
        trials[name] = Trial(float(before.mean()), float(after.mean()), test, test.low > 0)
        if trials[name].kept:
            kept |= {
                x: value
                for x, value in vars(learn(_with_lists(whole), classes)).items()
                if value is not None
            }
    library.keep_tuning(Tuning(**kept))
    return TuningReport(trials, Tuning(**kept), judgements.unmatched)


def _labelled(view: View, classes: Array) -> tuple[Snapshot, Array]:
    rows, first = np.unique(view.listing[1][classes >= 0], return_index=True)
    chosen = view.snapshot.order[rows].argsort()[:_MOST_PICTURES]
    classes = classes[classes >= 0][first][chosen]
    if (np.unique(classes, return_counts=True)[1] >= _FOLDS).sum() < 2:
        raise InputError("tuning needs labels for two classes of at least three different pictures")
    return view.snapshot.subset(rows[chosen]), classes


def _with_lists(snapshot: Snapshot) -> Snapshot:
    measure = dict.fromkeys(snapshot.measure, 1.0)
    return replace(
        snapshot, lists=build_lists(snapshot, snapshot.live, measure, snapshot.automatic)
    )


def _precisions(
    ranker: Ranker, snapshot: Snapshot, classes: Array, queries: list[tuple[Example, int]]
) -> Floats:
    def score(example: Example, label: int) -> float:
        rows: Rows = ranker.rank(Query([example]), snapshot).rows
        return average_precision(classes[rows[rows != example.row]] == label)

    return np.array([score(*query) for query in queries])


def _learn_weights(snapshot: Snapshot, classes: Array) -> Tuning:
    """One pass of coordinate ascent: raise each descriptor's weight for as long as that helps."""
    rows = np.flatnonzero(np.bincount(classes)[classes] > 1)[:_TRAINING_QUERIES]
    queries = [(snapshot.example(row), classes[row]) for row in rows]

    def quality(weights: dict[str, float]) -> float:
        return float(
            _precisions(Auto(), replace(snapshot, tuning=Tuning(weights)), classes, queries).mean()
        )

    weights: dict[str, float] = {}
    best = quality(weights)
    for name in snapshot.automatic:
        for step in _STEPS if [name] != list(snapshot.measure) else ():
            if (reached := quality(weights | {name: step})) < best + _LEAST_GAIN:
                break
            weights[name], best = step, reached
    return Tuning(weights=weights)


def _learn_features(snapshot: Snapshot, classes: Array) -> Tuning:
    features = snapshot.features(V1_TO_V4, snapshot.live)
    return Tuning(selection=select_with_labels(features, classes, features.shape[1] // 2).tolist())
