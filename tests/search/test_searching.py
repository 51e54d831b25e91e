import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest
from PIL import Image
from samples import drawn, fish, heart, star
from scenes import encoded, names, scene, write_scenes

from lookalike import Collection, Filter, InputError, TwoStage
from lookalike.ranking.methods import METHODS


def kinds(hits):
    return [hit.path.parent.name for hit in hits]


@pytest.mark.parametrize("profile", ["classic", "best"])
def test_an_outside_example_finds_its_kind(profile, request):
    collection = request.getfixturevalue(profile)
    assert kinds(collection.search(drawn(fish, "new"), k=8)) == ["fish"] * 8


def test_words_find_their_kind_alone_and_steer_an_example(best):
    assert kinds(best.search(text="a heart", k=8)) == ["heart"] * 8
    both = [drawn(heart, "new"), drawn(star, "new")]
    assert kinds(best.search(both, text="a star", k=5)) == ["star"] * 5


def test_the_fast_profile_searches_by_words(model, samples, home):
    collection = Collection(samples / "heart", samples / "town", profile="fast")
    collection.update()
    assert kinds(collection.search(text="city buildings", k=8)) == ["town"] * 8


def test_every_form_of_an_example_gives_the_same_hits(classic, tmp_path):
    image = scene(0)
    image.save(tmp_path / "a.png")
    forms = [tmp_path / "a.png", str(tmp_path / "a.png"), encoded(image), np.array(image), [image]]
    assert all(classic.search(form) == classic.search(image) for form in forms)


@pytest.mark.parametrize("method", METHODS)
def test_any_k_works_and_the_example_is_never_a_hit(method, classic, samples):
    example = samples / "star" / "star-0.png"
    hits = classic.search(example, k=1000, method=method)
    assert len(hits) == 55 and example not in [hit.path for hit in hits]
    assert names(classic.search(example, k=3, method=method)) == names(hits[:3])
    assert all(hit.path.is_absolute() for hit in hits)


def test_one_descriptor_means_its_plain_distance(classic):
    arrays = classic.export()
    hits = classic.search(arrays["paths"][0], k=None, by=["palette"])
    likeness = dict(zip(arrays["paths"], arrays["palette"] @ arrays["palette"][0], strict=True))
    np.testing.assert_allclose([x.score for x in hits], sorted(likeness.values())[-2::-1], 1e-5)


def test_options_reach_a_ranker_by_name_or_as_an_object(classic):
    def hits(**how):
        return names(classic.search(drawn(star, "new"), k=None, **how))

    by_name = hits(method="two-stage", options={"rings": "0", "size": "4"})
    assert by_name == hits(method=TwoStage(rings=0, size=4)) != hits(method="two-stage")


def test_evidence_gives_each_family_its_percentile_and_weight(classic):
    hits = classic.search(drawn(star, "new"), k=None, by=["palette"])
    assert set(hits[0].evidence) == {"shape", "colour", "texture"}
    assert hits[0].evidence["colour"] == {"percentile": 100, "weight": 1}
    assert hits[28].evidence["colour"]["percentile"] == 50
    assert hits[0].evidence["shape"]["weight"] == 0


def test_a_region_searches_for_that_part(classic):
    both = Image.new("RGBA", (512, 256))
    both.paste(drawn(star, "new"))
    both.paste(drawn(fish, "new"), (256, 0))
    assert kinds(classic.search(both, k=3, region=(0, 0, 256, 256))) == ["star"] * 3
    assert kinds(classic.search(both, k=3, region=(256, 0, 256, 256))) == ["fish"] * 3


def test_a_colour_finds_pictures_of_that_colour(folder, indexed):
    Image.blend(scene(9), Image.new("RGB", (320, 240), "teal"), 0.85).save(folder / "teal.png")
    indexed.update()
    assert [names(indexed.search(colour=x, k=1)) for x in ("008080", "Teal")] == [["teal.png"]] * 2


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (Filter(under="more"), ["7.png"]),
        (Filter(pattern="ST*"), ["star.png"]),
        (Filter(formats=["JPG"]), ["large.jpg"]),
        (Filter(transparent=True), ["star.png"]),
        (Filter(min_size=500), ["large.jpg"]),
        (Filter(max_size=300), ["star.png"]),
        (Filter(before=date(2002, 1, 1)), ["1.png"]),
        (Filter(after=date(2002, 1, 1), pattern="[12].png"), ["2.png"]),
    ],
)
def test_filters(where, expected, folder, indexed):
    write_scenes(folder / "more", [7])
    drawn(star, 0).save(folder / "star.png")
    scene(8, (600, 400)).save(folder / "large.jpg")
    os.utime(folder / "1.png", (1e9, 1e9))
    indexed.update()
    assert names(indexed.search(folder / "0.png", where=where)) == expected
    assert names(indexed.pictures(where)) == expected


def test_identical_files_come_first_but_links_to_the_example_do_not(folder, indexed):
    shutil.copy(folder / "0.png", folder / "bytes.png")
    scene(0).save(folder / "pixels.bmp")
    (folder / "link.png").symlink_to(folder / "0.png")
    indexed.update()
    hits = indexed.search(folder / "0.png")
    assert sorted(names(hits[:2])) == ["bytes.png", "pixels.bmp"] and len(hits) == 7
    assert [hit.relation for hit in hits] == ["identical"] * 2 + ["similar"] * 5


def test_names_and_other_collections_change_no_result(folder, indexed, tmp_path):
    before = [(hit.sha256, hit.score) for hit in indexed.search(scene(9))]
    for number in range(6):
        (folder / f"{number}.png").rename(folder / f"{9 - number}x.png")
    Collection(write_scenes(tmp_path / "other", range(3, 20)), profile="classic").update()
    indexed.update()
    assert [(hit.sha256, hit.score) for hit in indexed.search(scene(9))] == before


def test_threads_share_a_collection_while_it_is_updated(folder, indexed):
    write_scenes(folder, range(6, 40))
    with ThreadPoolExecutor(4) as pool:
        updates = [pool.submit(indexed.update) for _ in range(2)]
        found = list(pool.map(lambda n: indexed.search(folder / f"{n % 6}.png", k=5), range(30)))
    assert all(len(hits) == 5 for hits in found) and not any(x.result().skipped for x in updates)
    assert len(indexed.search(folder / "0.png", k=None)) == 39


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give an example"),
        ({"text": "cat"}, "--profile best"),
        ({"colour": "puce-ish"}, "is no colour"),
        ({"examples": "nowhere.png"}, "cannot read .*nowhere.png"),
        ({"examples": b"text"}, "not a picture"),
        ({"colour": "red", "k": -1}, "0 or more"),
        ({"colour": "red", "method": "magic"}, "choose from auto"),
        ({"colour": "red", "method": "som"}, "only with the method auto"),
        ({"colour": "red", "options": {"rings": 1}}, "no option 'rings'"),
        ({"colour": "red", "region": (0, 0, 1, 1)}, "the first example"),
    ],
)
def test_wrong_input_says_how_to_mend_it(arguments, message, classic):
    with pytest.raises(InputError, match=message):
        classic.search(**arguments)


def test_search_never_updates(folder):
    with pytest.raises(InputError, match="not indexed"):
        Collection(folder, profile="classic").search(scene(0))


def test_an_empty_folder_has_no_hits(tmp_path):
    collection = Collection(tmp_path, profile="classic")
    collection.update()
    assert collection.search(scene(0)) == collection.duplicates() == collection.map().cells == []
