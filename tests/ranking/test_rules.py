import numpy as np
import pytest
from scipy import stats

from lookalike import Fusion, Plain, Query
from lookalike.ranking import rules
from lookalike.ranking.normalising import by_rank, min_max, ranks, z_score

SCORES = np.array([[1.0, 0.5, 0.0], [0.2, 1.0, 0.4]])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("combsum", [1 + 0.2, 0.5 + 1, 0 + 0.4]),
        ("combmin", [0.2, 0.5, 0]),
        ("combmax", [1, 1, 0.4]),
        ("borda", [3 + 1, 2 + 3, 1 + 2]),
        ("rrf", [1 / 61 + 1 / 63, 1 / 62 + 1 / 61, 1 / 63 + 1 / 62]),
    ],
)
def test_arithmetic(rule, expected):
    np.testing.assert_allclose(rules.RULES[rule](SCORES, np.ones(2)), expected)


def test_combmnz_multiplies_by_the_methods_that_retrieved(monkeypatch):
    monkeypatch.setattr(rules, "RETRIEVED", 2)
    np.testing.assert_allclose(rules.combmnz(SCORES, np.ones(2)), [1.2 * 1, 1.5 * 2, 0.4 * 1])


def test_normalising():
    np.testing.assert_allclose(min_max(SCORES), [[1, 0.5, 0], [0, 1, 0.25]])
    np.testing.assert_allclose(z_score(SCORES), stats.zscore(SCORES, 1))
    np.testing.assert_allclose(by_rank(SCORES)[0], [1, 2 / 3, 1 / 3])
    assert ranks(np.array([[5, 7, 5, 1]])).tolist() == [[2, 1, 2, 4]]


@pytest.mark.parametrize("heavy", ["first", "second"])
def test_a_weighted_sum_follows_the_heavy_descriptor(heavy, snapshot_of):
    first, second = np.random.default_rng(0).standard_normal((2, 20, 4))
    snapshot = snapshot_of(first=first, second=second)
    fusion = Fusion("weighted", {"first": 1, "second": 1} | {heavy: 1e5})
    fused, alone = (x.rank(Query([snapshot.example(0)]), snapshot) for x in (fusion, Plain(heavy)))
    assert fused.rows.tolist() == alone.rows.tolist()
