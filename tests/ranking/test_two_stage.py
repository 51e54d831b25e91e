import numpy as np
import pytest
from scipy.spatial.distance import pdist

from lookalike import Query, Som, TwoStage
from lookalike.ranking.som import MapOptions, fitting_size, mexican_hat, rings, train
from lookalike.ranking.two_stage import two_stage_scores

# Tables 3 and 4: each picture's least distance, and its ring (9 for none).
PICTURES = {
    16: (5.48, 9), 89: (6.24, 9), 96: (6.24, 9), 73: (6.56, 9), 103: (20.71, 1), 108: (13.49, 1),
    76: (12.85, 1), 86: (20.07, 0), 22: (16.46, 0), 4: (12.61, 0), 5: (10.58, 0), 77: (10.54, 0),
    1: (6.40, 0), 3: (0.0, 0),
}  # fmt: skip


def fused(outermost, ordering):
    distances, ring = np.array(list(PICTURES.values())).T
    order = np.argsort(-two_stage_scores(distances, ring, outermost, ordering), kind="stable")
    return np.array(list(PICTURES))[order].tolist()


def test_table_4():
    assert fused(1, "rings") == [3, 1, 77, 5, 4, 22, 86, 76, 108, 103, 16, 89, 96, 73]


def test_the_order_that_the_text_describes():
    assert fused(1, "rays")[:10] == [3, 1, 77, 5, 4, 76, 108, 22, 86, 103]
    assert fused(0, "rays")[7:] == [16, 89, 96, 73, 76, 108, 103]


def test_figure_8_has_square_rings():
    assert fitting_size(114) == 9
    cells = np.indices((9, 9)).reshape(2, -1).T
    assert np.bincount(rings(cells, np.array([4, 4])))[:3].tolist() == [1, 8, 16]


def test_the_hat_of_equation_4():
    np.testing.assert_allclose(mexican_hat(np.array([0, 2, 4.0]), 2), [1, 0, -1 / np.e])


@pytest.mark.parametrize("inhibition", [0.1, 1])
def test_training_is_seeded_and_cannot_diverge(inhibition):
    samples = np.random.default_rng(0).random((100, 5), np.float32)
    first, again, other = (
        train(samples, MapOptions(seed=seed, inhibition=inhibition), 100) for seed in (0, 0, 1)
    )
    assert first.min() >= 0 and first.max() <= 1
    assert (first == again).all() and (first != other).any()


def test_near_cells_hold_near_vectors():
    samples = np.random.default_rng(0).random((300, 2), np.float32)
    weights = train(samples, MapOptions(size=6), 300).reshape(36, 2)
    assert np.corrcoef(pdist(weights), pdist(np.indices((6, 6)).reshape(2, -1).T))[0, 1] > 0.8


def test_more_rings_retrieve_more_and_the_fast_form_agrees_on_them(classic):
    snapshot = classic._library.view().snapshot
    query = Query([snapshot.example(0)])
    found = [Som(rings=count).rank(query, snapshot) for count in range(3)]
    own, near, far = (set(ranking.rows[ranking.scores > 0]) for ranking in found)
    assert 0 in own and own <= near < far
    slow, fast = (TwoStage(fast=x).rank(query, snapshot, k=len(near)).rows for x in (False, True))
    assert slow.tolist() == fast.tolist() and set(fast) == near
