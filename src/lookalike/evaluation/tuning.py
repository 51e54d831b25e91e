"""Learn weights and features from labels, and keep what wins on pictures that were left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lookalike.arguments import FilePath
from lookalike.arrays import Array, Floats, Mask, Rows
from lookalike.catalogue.library import Library
from lookalike.catalogue.view import View
from lookalike.errors import InputError
from lookalike.evaluation.evaluate import ranked_others
from lookalike.evaluation.labels import load_judgements
from lookalike.evaluation.metrics import average_precision
from lookalike.evaluation.significance import PairedTest, paired_test
from lookalike.evaluation.tables import Table
from lookalike.indexing.update import Progress
from lookalike.ranking.auto import Auto
from lookalike.ranking.concat import V1_TO_V4, Selected
from lookalike.ranking.neighbours import with_lists
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.scaling import features
from lookalike.ranking.selection import select_with_labels
from lookalike.ranking.snapshot import Snapshot, Tuning

_FOLDS, _MOST_PICTURES, _TRAINING_QUERIES = 2, 3000, 150
_STEPS = (0.15, 0.6, 2.5)
_LEAST_GAIN = 0.002


class Trial(NamedTuple):
    """Mean average precision on left-out pictures, without and with what was learned."""

    before: float
    after: float
    test: PairedTest
    kept: bool


@dataclass(frozen=True)
class TuningReport:
    """What `tune` tried and kept.

    Attributes:
        trials: By method.
        tuning: What is in force from now on.
        unmatched: Labels that name no indexed picture.
    """

    trials: dict[str, Trial]
    tuning: Tuning
    unmatched: Sequence[str]

    def tables(self) -> list[Table]:
        """The trials, as the command shows them."""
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
        """The trials and the weights, as JSON takes them."""
        methods = {x: t._asdict() | {"test": t.test._asdict()} for x, t in self.trials.items()}
        return {"methods": methods, "weights": self.tuning.weights}


def tune(library: Library, labels: FilePath | None, progress: Progress) -> TuningReport:
    """Do the work of `Collection.tune`."""
    view = library.view()
    judgements = load_judgements(labels, [file.path for file in view.listing[0]], library.roots)
    rows, classes = _chosen(view, judgements.classes)
    folds = np.empty(len(classes), int)
    folds[np.lexsort((view.snapshot.order[rows], classes))] = np.arange(len(classes)) % _FOLDS

    def part(mask: Mask) -> tuple[Snapshot, Array]:
        return with_lists(view.snapshot.subset(rows[mask])), classes[mask]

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
            # Left-out pictures are also all that is searched: a fit that merely gathers its
            # training pictures would raise mAP among them, even on random labels.
            training, left_out = part(folds != fold), part(folds == fold)
            tunings = Tuning(), learn(*training)
            scores.append([_precisions(ranker, tuning, *left_out) for tuning in tunings])
        before, after = np.hstack(scores)
        test = paired_test(after, before)
        wins = test.mean > _LEAST_GAIN and test.p < 0.01
        trials[name] = Trial(float(before.mean()), float(after.mean()), test, wins)
        if trials[name].kept:
            kept |= {
                x: value for x, value in vars(learn(*part(folds >= 0))).items() if value is not None
            }
    library.keep_tuning(Tuning(**kept))
    return TuningReport(trials, Tuning(**kept), judgements.unmatched)


def _chosen(view: View, classes: Array) -> tuple[Rows, Array]:
    rows, first = np.unique(view.listing[1][classes >= 0], return_index=True)
    chosen = view.snapshot.order[rows].argsort()[:_MOST_PICTURES]
    classes = classes[classes >= 0][first][chosen]
    if (np.unique(classes, return_counts=True)[1] >= 2 * _FOLDS).sum() < 2:
        raise InputError("tuning needs labels for two classes of at least four different pictures")
    return rows[chosen], classes


def _precisions(
    ranker: Ranker, tuning: Tuning, snapshot: Snapshot, classes: Array, most: int | None = None
) -> Floats:
    snapshot = replace(snapshot, tuning=tuning)
    queries = np.flatnonzero(np.bincount(classes)[classes] > 1)[:most].tolist()
    orders = ((row, ranked_others(ranker, snapshot, snapshot.live, row)) for row in queries)
    return np.array([average_precision(classes[order] == classes[row]) for row, order in orders])


def _learn_weights(snapshot: Snapshot, classes: Array) -> Tuning:
    """One pass of coordinate ascent: give each descriptor in turn the weight that helps most."""

    def quality(weights: dict[str, float]) -> float:
        return float(
            _precisions(Auto(), Tuning(weights), snapshot, classes, _TRAINING_QUERIES).mean()
        )

    weights: dict[str, float] = {}
    best = quality(weights)
    for name in (name for name in snapshot.automatic if [name] != list(snapshot.base)):
        reached, step = max((quality(weights | {name: step}), step) for step in _STEPS)
        if reached > best + _LEAST_GAIN:
            weights[name], best = step, reached
    return Tuning(weights=weights)


def _learn_features(snapshot: Snapshot, classes: Array) -> Tuning:
    joined = features(snapshot, V1_TO_V4, snapshot.live)
    return Tuning(selection=select_with_labels(joined, classes, joined.shape[1] // 2).tolist())
