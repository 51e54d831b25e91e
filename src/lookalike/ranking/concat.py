"""Abdulsalam: nearest neighbours on scaled concatenations, whole or selected."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.descriptors.distances import euclidean
from lookalike.descriptors.table import PAPER_TEXTURES, resolve
from lookalike.errors import InputError
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranking, best_first
from lookalike.ranking.scaling import concatenated, features
from lookalike.ranking.selection import select_without_labels
from lookalike.ranking.snapshot import Snapshot

V1_TO_V4 = tuple(PAPER_TEXTURES)
_BLOCK = 16384


@dataclass(frozen=True)
class Concat:
    """Abdulsalam's fusion: Euclidean distance on descriptors side by side, each scaled alike.

    Scores are minus the distance.

    Attributes:
        by: The families or descriptors. By default the paper's V1 to V4.
    """

    by: Sequence[str] = V1_TO_V4

    def selection(self, snapshot: Snapshot, names: Sequence[str]) -> Floats | None:
        """The matrix that makes a fusion vector of the concatenation; None keeps it whole."""
        return None

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else candidates
        names = list(resolve(self.by, snapshot.descriptors))
        selection = self.selection(snapshot, names)

        def fused(joined: Floats) -> Floats:
            return joined if selection is None else joined @ selection

        targets = {name: query.targets(name) for name in names}
        vectors = fused(concatenated(snapshot, names, {name: targets[name][0] for name in names}))
        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        distances = np.hstack(
            [euclidean(vectors, fused(features(snapshot, names, b))) for b in blocks]
        )
        owners = np.repeat(names, [snapshot.vectors[name].shape[1] for name in names])
        counts = Counter(names if selection is None else owners[selection.any(1)].tolist())
        return best_first(snapshot, rows, -targets[names[0]][1] @ distances, counts, k)


@dataclass(frozen=True)
class Selected(Concat):
    """The fusion vector: tuned features if the folder has them, else a label-free choice.

    Attributes:
        count: How many features to choose. Zero is just under half.
    """

    count: int = 0

    def selection(self, snapshot: Snapshot, names: Sequence[str]) -> Floats:
        """The matrix that picks and weighs the chosen features."""
        if snapshot.tuning.selection and tuple(names) == V1_TO_V4 and not self.count:
            return np.array(snapshot.tuning.selection, np.float32)
        width = sum(snapshot.vectors[name].shape[1] for name in names)
        if not 0 <= self.count <= width:
            raise InputError(f"count must be 1 to {width}, or 0 for half")
        count = self.count or max(1, width // 2)
        return snapshot.cached(_selection, tuple(names), count)


def _selection(snapshot: Snapshot, names: tuple[str, ...], count: int) -> Floats:
    return select_without_labels(features(snapshot, names, snapshot.sample), count)
