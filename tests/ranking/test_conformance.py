"""What every ranker must do."""

import numpy as np
import pytest

from lookalike import Auto, Fusion, Plain, Query, TwoStage
from lookalike.ranking.methods import METHODS

RANKERS = {name: make() for name, make in METHODS.items()} | {
    "plain": Plain("rays"),
    "by families": Auto(by={"shape": 2, "colour": 1}),
    "no graph": Auto(graph=False),
    "fast two-stage": TwoStage(fast=True, ordering="rays"),
    "fusion of fusions": Fusion("rrf", rankers=[Auto(), Fusion("borda"), TwoStage()]),
}
pytestmark = pytest.mark.parametrize("ranker", RANKERS.values(), ids=RANKERS)


@pytest.fixture
def snapshot(classic):
    return classic._library.view().snapshot


def test_it_orders_everything_and_a_short_list_starts_the_long_one(ranker, snapshot):
    query = Query([snapshot.example(3), snapshot.example(4)], [snapshot.example(9)])
    whole = ranker.rank(query, snapshot)
    assert sorted(whole.rows) == snapshot.live.tolist()
    assert np.isfinite(whole.scores).all() and (np.diff(whole.scores) <= 0).all()
    assert ranker.rank(query, snapshot, k=7).rows.tolist() == whole.rows[:7].tolist()
    assert whole.weights and set(whole.weights) <= set(snapshot.descriptors)


def test_it_keeps_to_its_candidates(ranker, snapshot):
    candidates = snapshot.live[::5]
    ranking = ranker.rank(Query([snapshot.example(3)]), snapshot, candidates)
    assert sorted(ranking.rows) == candidates.tolist()


def test_the_order_of_rows_does_not_matter(ranker, snapshot):
    def top(rows):
        part = snapshot.subset(rows)
        example = part.example(rows.tolist().index(3))
        return rows[ranker.rank(Query([example]), part, k=10).rows].tolist()

    assert top(snapshot.live) == top(snapshot.live[::-1])


@pytest.mark.parametrize("rows", [[0], [0, 1], [0, 1, 2, 3, 4], [0] * 50])
@pytest.mark.filterwarnings("error")
def test_tiny_and_uniform_collections_work(ranker, snapshot, rows):
    part = snapshot.subset(np.array(rows))
    ranking = ranker.rank(Query([part.example(0)]), part)
    assert len(ranking.rows) == len(rows) and np.isfinite(ranking.scores).all()
