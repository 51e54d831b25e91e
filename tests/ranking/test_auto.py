import numpy as np
import pytest

from lookalike import Auto, Plain, Query
from lookalike.ranking import diffusion


def clusters(classes, noise, seed, dimensions=32):
    random = np.random.default_rng(seed)
    centres = random.standard_normal((classes.max() + 1, dimensions))
    return centres[classes] + random.normal(0, noise, (len(classes), dimensions))


CLASSES = np.arange(240) % 8


def test_the_graph_halves_the_error_on_loose_clusters(snapshot_of, mean_precision):
    snapshot = snapshot_of(main=clusters(CLASSES, 1.2, 0))
    plain, fused = (mean_precision(x, snapshot, CLASSES) for x in (Plain("main"), Auto()))
    assert 1 - fused < (1 - plain) / 2


@pytest.mark.parametrize("size", [2, 3, 4])
def test_small_groups_that_were_perfect_stay_perfect(size, snapshot_of, mean_precision):
    classes = np.arange(40 * size) // size
    snapshot = snapshot_of(main=clusters(classes, 0.35, 0))
    assert mean_precision(Plain("main"), snapshot, classes) == 1
    assert mean_precision(Auto(), snapshot, classes) == 1


def test_noise_earns_no_weight_and_good_evidence_does(snapshot_of):
    main = clusters(CLASSES, 0.6, 0)
    noise, shift = np.random.default_rng(1).standard_normal((2, *main.shape))
    snapshot = snapshot_of(main=main, noise=noise, good=main + 0.3 * shift)
    weights = Auto().rank(Query([snapshot.example(0)]), snapshot).weights
    assert set(weights) == {"main", "good"} and sum(weights.values()) == pytest.approx(1)


def test_feedback_moves_weight_to_what_the_likes_share(snapshot_of):
    kinds = np.arange(240) // 30
    snapshot = snapshot_of(first=clusters(CLASSES, 0.5, 0), second=clusters(kinds, 0.5, 1))
    ranker = Auto(by=("first", "second"))
    for rows, shared in (([0, 8, 40, 80, 120], "first"), ([0, 1, 2, 3, 4], "second")):
        weights = ranker.rank(Query(list(map(snapshot.example, rows))), snapshot).weights
        assert weights[shared] > 0.6


def test_an_unlike_pushes_its_kind_down(snapshot_of):
    snapshot = snapshot_of(main=clusters(CLASSES, 1.0, 0))
    like = [snapshot.example(0)]
    before = Auto().rank(Query(like), snapshot).rows
    rival = next(row for row in before[30:] if CLASSES[row] != 0)
    after = Auto().rank(Query(like, [snapshot.example(rival)]), snapshot).rows
    places = [np.flatnonzero(CLASSES[rows] == CLASSES[rival]).mean() for rows in (before, after)]
    assert places[1] > places[0] + 20


def test_a_regional_graph_still_orders_everything(snapshot_of, monkeypatch):
    classes = np.arange(1200) % 40
    snapshot = snapshot_of(main=clusters(classes, 0.7, 0))
    monkeypatch.setattr(diffusion, "WHOLE_GRAPH", 100)
    query = Query([snapshot.example(0)])
    whole = Auto().rank(query, snapshot)
    assert sorted(whole.rows) == list(range(1200)) and (classes[whole.rows[:28]] == 0).all()
    assert Auto().rank(query, snapshot, k=500).rows.tolist() == whole.rows[:500].tolist()
