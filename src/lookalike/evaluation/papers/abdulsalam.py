"""Abdulsalam's Table 1: nearest-neighbour accuracy on textures, at three splits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.catalogue.view import View
from lookalike.descriptors.distances import euclidean
from lookalike.descriptors.table import PAPER_TEXTURES, paper_texture
from lookalike.evaluation.papers.reproduction import Reproduction, rows_by_class, spread
from lookalike.evaluation.tables import Table
from lookalike.indexing.update import Progress
from lookalike.ranking.concat import V1_TO_V4
from lookalike.ranking.scaling import concatenated
from lookalike.ranking.selection import select_with_labels, select_without_labels
from lookalike.ranking.snapshot import Snapshot

UNPREPARED = tuple(
    paper_texture(f"{name}-unprepared", function, preprocess=False)
    for name, function in PAPER_TEXTURES.items()
)
"""V1 to V4 without the preprocessing. The collection must have these too."""

SPLITS = {"40/80": 1 / 3, "60/60": 1 / 2, "80/40": 2 / 3}
_SUBSETS = {
    "V1": [0],
    "V2": [1],
    "V3": [2],
    "V4": [3],
    "V1, V2": [0, 1],
    "V3, V4": [2, 3],
    "V1 to V4": [0, 1, 2, 3],
}
_VECTORS = [*_SUBSETS, "Selected, with labels", "Selected, label-free"]
_PAPER = [
    "0.683 0.725 0.775", "0.692 0.750 0.767", "0.608 0.658 0.692", "0.658 0.708 0.733",
    "0.733 0.783 0.800", "0.725 0.758 0.775", "0.850 0.900 0.917", "0.908 0.958 0.975", "",
]  # fmt: skip


def classify(training: Floats, labels: Array, tests: Floats) -> Array:
    """The label of each test vector's nearest training vector."""
    return np.asarray(labels[euclidean(tests, training).argmin(1)])


def reproduce_textures(view: View, draws: int, seed: int, progress: Progress) -> Reproduction:
    """Classify the pictures of class subfolders by each vector, over seeded random splits."""
    groups, random = rows_by_class(view, 3, 2), np.random.default_rng(seed)
    variants = {"with": V1_TO_V4, "without": tuple(descriptor.name for descriptor in UNPREPARED)}
    names = [name for variant in variants.values() for name in variant]
    snapshot = replace(view.snapshot, vectors={name: view.snapshot.vectors[name] for name in names})
    trials = []
    for _ in range(draws):
        shuffled = [random.permutation(group) for group in groups]
        for share in SPLITS.values():
            parts = [np.split(group, [round(share * len(group))]) for group in shuffled]
            training, tests = zip(*parts, strict=True)
            trials.append([_accuracies(snapshot, x, training, tests) for x in variants.values()])
            progress(len(trials), draws * len(SPLITS))
    # To (variant, vector, split, draw).
    accuracy = np.array(trials).reshape(draws, len(SPLITS), len(variants), -1).transpose(2, 3, 1, 0)
    widths = [sum(snapshot.vectors[V1_TO_V4[i]].shape[1] for i in x) for x in _SUBSETS.values()]
    widths += [widths[-1] // 2] * 2
    note = f"{len(groups)} classes here, 47 in the paper. ± is the deviation over {draws} draws."
    tables = [
        Table(
            f"Table 1. Nearest-neighbour accuracy, {variant} preprocessing",
            ["Vector", "Size", *SPLITS, "In the paper"],
            [
                [name, width, *map(spread, line), paper]
                for name, width, line, paper in zip(_VECTORS, widths, values, _PAPER, strict=True)
            ],
            note,
        )
        for variant, values in zip(variants, accuracy, strict=True)
    ]
    results = {
        f"{variant}_preprocessing": dict(zip(_VECTORS, values.mean(2).tolist(), strict=True))
        for variant, values in zip(variants, accuracy, strict=True)
    }
    return Reproduction("Abdulsalam: fusion of selected texture features", tables, results)


def _accuracies(
    snapshot: Snapshot, names: Sequence[str], training: Sequence[Rows], tests: Sequence[Rows]
) -> list[float]:
    """Scales and selections are fitted on the training pictures only."""
    known, asked = (np.repeat(np.arange(len(x)), list(map(len, x))) for x in (training, tests))
    fitted, left_out = (snapshot.subset(np.concatenate(x)) for x in (training, tests))
    pairs = [
        (
            concatenated(fitted, chosen, fitted.vectors),
            concatenated(fitted, chosen, left_out.vectors),
        )
        for chosen in ([names[i] for i in subset] for subset in _SUBSETS.values())
    ]
    whole, unseen = pairs[-1]
    half = whole.shape[1] // 2
    for selection in (
        select_with_labels(whole, known, half),
        select_without_labels(whole[fitted.sample], half),
    ):
        pairs.append((whole @ selection, unseen @ selection))
    return [float((classify(seen, known, new) == asked).mean()) for seen, new in pairs]
