import copy
import json
import pickle
import re
import shutil
from datetime import date, datetime

import numpy as np
import pandas
import pytest
from scenes import names, scene

from lookalike import Auto, Collection, Descriptor, Filter, Fusion, InputError


@pytest.fixture
def twinned(folder):
    shutil.copy(folder / "0.png", folder / "'b'&$x$.png")
    scene(1).save(folder / "1-again.jpg", quality=70)
    collection = Collection(folder, profile="classic")
    collection.update()
    return collection


def results(collection):
    example = collection.pictures()[0]
    return [
        *collection.search(scene(1), distinct=True),
        *collection.duplicates(),
        *collection.status(),
        collection.update(),
        collection.map(example=example),
        example,
    ]


def test_results_survive_pickle_and_json(twinned):
    for result in results(twinned):
        assert pickle.loads(pickle.dumps(result)) == result == copy.deepcopy(result)
        assert json.loads(json.dumps(result.as_dict())) == result.as_dict()


def test_an_evaluation_survives_pickle(classic):
    evaluation = classic.evaluate("palette")
    assert pickle.loads(pickle.dumps(evaluation)).as_dict() == evaluation.as_dict()


def test_hits_and_groups_make_data_frames(twinned):
    hits = twinned.search(scene(1))
    frame = pandas.DataFrame(hits)
    assert list(frame.columns) == list(hits[0].as_dict())
    assert frame.score.tolist() == [hit.score for hit in hits]
    assert frame.evidence[0] == hits[0].evidence
    assert len(set(hits)) == len(frame) == len(twinned) == 8
    groups = twinned.duplicates()
    assert len(pandas.DataFrame(groups)) == 2
    assert pandas.DataFrame(groups[0].members).relation.tolist() == ["best", "identical"]


def test_a_notebook_shows_thumbnails_and_names_as_text(twinned):
    hits = twinned.search(scene(0))
    for shown, count in [(hits, 8), (hits[:3], 3), (hits[0], 1), (twinned.duplicates(), 4)]:
        assert len(re.findall("data:image/jpeg;base64,/9j/", shown._repr_html_())) == count
    assert "&#x27;b&#x27;&amp;" in hits._repr_html_()
    assert "$" not in hits._repr_html_()


def test_search_each_equals_single_searches_and_describes_in_batches(folder):
    sizes = []

    def mean_colour(pictures):
        sizes.append(len(pictures))
        return np.array([picture.rgb.mean((0, 1)) for picture in pictures])

    tint = Descriptor("tint", "tint", mean_colour)
    collection = Collection(folder, profile="classic", descriptors=[tint])
    collection.update()
    examples = [scene(10), folder / "2.png", scene(11), scene(12)]
    singly = [collection.search(example, k=3, by="tint") for example in examples]
    sizes.clear()
    together = collection.search_each(iter(examples), k=3, by="tint")
    assert sizes == [3]
    assert list(map(names, together)) == list(map(names, singly))
    assert collection.search_each([]) == []


def test_a_fusion_of_auto_still_verifies_copies(indexed):
    crop = scene(3).crop((60, 40, 260, 200))
    [hit] = indexed.search(crop, k=1, method=Fusion(rankers=[Auto()]))
    assert (hit.path.name, hit.relation) == ("3.png", "copy")
    [hit] = indexed.search(crop, k=1, method=Fusion(rankers=[Auto(copies=False)]))
    assert hit.relation == "similar"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2008", date(2008, 1, 1)),
        (" 2008-10 ", date(2008, 10, 1)),
        ("2008/10/2", date(2008, 10, 2)),
        ("2008-10-22 16:30", datetime(2008, 10, 22, 16, 30)),
    ],
)
def test_a_filter_takes_dates_as_text(text, expected):
    assert Filter(after=text) == Filter(after=expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda c: Collection(5),
        lambda c: Collection([c.folders[0]]),
        lambda c: Collection(*c.folders, profile=1),
        lambda c: Collection(*c.folders, exclude=[1]),
        lambda c: Collection(*c.folders, descriptors=[len]),
        lambda c: Collection(*c.folders, model=3),
        lambda c: Collection(*c.folders, base=3),
        lambda c: c.update(threads="2"),
        lambda c: c.update(progress=True),
        lambda c: c.search(5),
        lambda c: c.search({"a": 1}),
        lambda c: c.search(scene(0), k="5"),
        lambda c: c.search(scene(0), k=2.5),
        lambda c: c.search(text=["a", "b"]),
        lambda c: c.search(colour=(255, 0, 0)),
        lambda c: c.search(scene(0), region="0,0,9,9"),
        lambda c: c.search(scene(0), region=(0, 0, float("nan"), 9)),
        lambda c: c.search(scene(0), where="png"),
        lambda c: c.search(scene(0), by={"colour": "much"}),
        lambda c: c.search(scene(0), by=3),
        lambda c: c.search(scene(0), method=3),
        lambda c: c.search(scene(0), options=["graph"]),
        lambda c: c.search_each(5),
        lambda c: c.duplicates(5),
        lambda c: c.evaluate(k="10"),
        lambda c: c.evaluate(labels=5),
        lambda c: c.map(size="4"),
        lambda c: c.pictures(start=-1),
        lambda c: c.picture(1),
        lambda c: c.preview("0.png"),
        lambda c: Filter(after=2008),
        lambda c: Filter(before="last summer"),
        lambda c: Filter(after="2008-13"),
        lambda c: Filter(min_size="100"),
        lambda c: Filter(formats=[1]),
        lambda c: Descriptor("x", "x", len, distance="manhattan"),
    ],
)
def test_an_argument_of_a_wrong_type_is_an_input_error(classic, call):
    with pytest.raises(InputError):
        call(classic)
