import shutil

import numpy as np
import pytest
from data import DATA
from samples import KINDS, drawn

from lookalike import Collection, InputError
from lookalike.evaluation.metrics import average_precision
from lookalike.evaluation.papers import abdulsalam, paik
from lookalike.reports.evaluation_page import write_reproduction


@pytest.mark.parametrize("method", ["auto", "two-stage", "selected", "rrf"])
def test_evaluate_scores_what_search_returns(method, classic):
    def precision(file):
        options = {"copies": False} if method == "auto" else {}
        hits = classic.search(file, None, method=method, options=options)
        return average_precision(np.array([x.path.parent == file.path.parent for x in hits]))

    expected = np.mean(list(map(precision, classic.pictures())))
    assert classic.evaluate([method]).methods[method]["map"] == pytest.approx(expected)


def test_a_folder_without_classes_is_refused(indexed):
    with pytest.raises(InputError, match="--labels"):
        indexed.evaluate()


def test_tuning_is_kept_where_it_wins_and_for_that_folder_alone(tmp_path, home):
    for number in range(90):
        hue = number % 3
        image = drawn(KINDS[number // 3 % 4], number)
        image.paste(["#d33", "#3a3", "#33d"][hue], mask=image.getchannel("A"))
        (tmp_path / "a" / str(hue)).mkdir(parents=True, exist_ok=True)
        image.save(tmp_path / "a" / str(hue) / f"{number}.png")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    tuned, other = (Collection(tmp_path / name, profile="classic") for name in "ab")

    def quality(collection):
        collection.update()
        return collection.evaluate(["auto"]).methods["auto"]["map"]

    before, report = quality(tuned), tuned.tune()
    assert report.trials["auto"].kept and "palette" in report.tuning.weights
    assert quality(Collection(tmp_path / "a")) > before == quality(other)


def test_tuning_learns_nothing_from_random_labels(classic, samples, tmp_path):
    labels = np.random.default_rng(0).permutation(56) % 2
    rows = zip(sorted(samples.rglob("*.png")), labels, strict=True)
    (tmp_path / "labels.csv").write_text("".join(f"{path},{label}\n" for path, label in rows))
    trials = classic.tune(tmp_path / "labels.csv").trials.values()
    assert all(abs(trial.after - trial.before) < 0.04 and not trial.kept for trial in trials)
    assert classic._library.tuning.weights is None


def quietly(done, total):
    pass


@pytest.mark.data
def test_two_stage_beats_rays_on_clip_art(tmp_path):
    collection = Collection(DATA / "clipart", profile="classic")
    collection.update()
    result = paik.reproduce_clipart(collection._library.view(), 20, 0, quietly)
    test = result.results["two_stage_over_rays"]
    assert test["mean"] > 0 and test["p"] < 0.01
    page = write_reproduction(result, tmp_path).read_text(encoding="utf-8")
    assert all(f"Table {number}." in page for number in range(2, 11))
    assert all(f"Figure {number}." in page for number in (5, 6, 9, 10))


@pytest.mark.data
def test_selection_halves_the_texture_vector_and_loses_nothing():
    collection = Collection(DATA / "textures", profile="classic", descriptors=abdulsalam.UNPREPARED)
    collection.update()
    result = abdulsalam.reproduce_textures(collection._library.view(), 5, 0, quietly)
    accuracy = {name: np.array(x) for name, x in result.results["with_preprocessing"].items()}
    assert (accuracy["Selected, with labels"] > accuracy["V1 to V4"]).all()
    assert (accuracy["Selected, label-free"] > accuracy["V1 to V4"] - 0.01).all()
    methods = ["selected", "cooccurrence", "gradient", "min-max", "second-order"]
    selected, *parts = (scores["map"] for scores in collection.evaluate(methods).methods.values())
    assert selected > max(parts)
