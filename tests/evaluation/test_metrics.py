import numpy as np
import pytest
from scipy import stats

from lookalike.evaluation.metrics import all_metrics, interpolated_precisions
from lookalike.evaluation.significance import paired_test
from lookalike.reports.trec import write_trec

pytrec_eval = pytest.importorskip("pytrec_eval", reason="it has no wheel for this system")

TREC_NAMES = {
    "map": "map",
    "precision_at_k": "P_10",
    "recall_at_k": "recall_10",
    "ndcg": "ndcg",
    "nn_accuracy": "P_1",
}
MEASURES = {"map", "P.1,10", "recall.10", "ndcg", "11pt_avg"}


@pytest.mark.parametrize("seed", range(20))
def test_metrics_match_trec_eval(seed):
    random = np.random.default_rng(seed)
    gains = np.zeros(60, int)
    # trec_eval rounds a recall level to a count, which is exact only for multiples of ten.
    count = random.choice([10, 20]) if seed % 2 else random.integers(1, 30)
    gains[random.choice(60, count, replace=False)] = random.integers(1, 4, count)
    qrels = {"q": {f"d{rank}": int(gain) for rank, gain in enumerate(gains)}}
    run = {"q": {f"d{rank}": -float(rank) for rank in range(60)}}
    expected = pytrec_eval.RelevanceEvaluator(qrels, MEASURES).evaluate(run)["q"]
    names = TREC_NAMES | ({"eleven_point": "11pt_avg"} if seed % 2 else {})
    found = all_metrics(gains, 10)
    assert {x: found[x] for x in names} == pytest.approx({x: expected[y] for x, y in names.items()})


def test_interpolation_on_paper():
    found = interpolated_precisions(np.array([1, 0, 0, 1, 1]))
    assert found.tolist() == [1] * 4 + [3 / 5] * 7


@pytest.mark.parametrize("count", [2, 5, 114])
def test_the_t_test_matches_scipy(count):
    first, second = np.random.default_rng(count).random((2, count))
    ours, theirs = paired_test(first, second), stats.ttest_rel(first, second)
    expected = theirs.statistic, theirs.pvalue, theirs.df, *theirs.confidence_interval()
    assert (ours.t, ours.p, ours.degrees, ours.low, ours.high) == pytest.approx(expected)


def test_equal_methods_do_not_differ():
    assert paired_test(np.ones(5), np.ones(5)).p == 1


def test_trec_eval_scores_the_run_files_alike_and_the_qrels_read_back(classic, tmp_path):
    evaluation = classic.evaluate(["rays"])
    write_trec(evaluation, tmp_path)
    qrels = pytrec_eval.parse_qrel((tmp_path / "qrels.txt").read_text().splitlines())
    run = pytrec_eval.parse_run((tmp_path / "rays.run").read_text().splitlines())
    scores = pytrec_eval.RelevanceEvaluator(qrels, MEASURES).evaluate(run).values()
    for ours, theirs in TREC_NAMES.items():
        assert evaluation.methods["rays"][ours] == pytest.approx(
            np.mean([x[theirs] for x in scores])
        )
    assert classic.evaluate(["rays"], tmp_path / "qrels.txt").methods == evaluation.methods
