import numpy as np
import pytest

from lookalike import Concat, Query
from lookalike.ranking.selection import select_with_labels, select_without_labels


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("labelled", [True, False])
def test_selection_takes_one_of_each_useful_kind_and_no_noise(labelled, seed):
    random, labels = np.random.default_rng(seed), np.arange(400) % 4
    useful = np.stack([labels % 2, labels // 2], 1) + random.normal(0, 0.15, (400, 2))
    echoes = np.repeat(useful, 3, axis=1) + random.normal(0, 0.01, (400, 6))
    features = np.hstack([echoes, random.normal(0, 1, (400, 12))])
    matrix = (
        select_with_labels(features, labels, 2) if labelled else select_without_labels(features, 2)
    )
    assert (np.flatnonzero(matrix.any(1)) // 3).tolist() == [0, 1]


def test_a_concatenation_does_not_depend_on_units(classic):
    snapshot = classic._library.view().snapshot
    same, rescaled = snapshot.subset(snapshot.live), snapshot.subset(snapshot.live)
    rescaled.vectors["gradient"][:, 0] *= 1024
    first, second = (Concat().rank(Query([x.example(0)]), x) for x in (same, rescaled))
    np.testing.assert_allclose(first.scores, second.scores, atol=1e-5)
