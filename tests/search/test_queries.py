"""Searching inside pictures, good matches, preferences and sketches, with the real model."""

import os
import pickle

import pytest
from PIL import Image, ImageDraw
from samples import KINDS, drawn
from scenes import names, scene, write_scenes

from lookalike import GOOD_MATCH, Collection, InputError

BY_NAME = {kind.__name__: kind for kind in KINDS}
PLACES = {"star": (10, 10, 80, 80), "heart": (225, 150, 80, 80)}


def kinds(hits):
    return [hit.path.parent.name for hit in hits]


@pytest.fixture(scope="module")
def banners(model, tmp_path_factory):
    folder = write_scenes(tmp_path_factory.mktemp("banners").resolve(), range(4))
    for seed, (name, (left, top, *size)) in enumerate(PLACES.items(), 10):
        banner, mark = scene(seed).resize((16, 12)), drawn(BY_NAME[name], 0).resize(size)
        banner.resize((320, 240)).save(folder / f"plain-{seed}.png")
        banner = banner.resize((320, 240))
        banner.paste(mark, (left, top), mark)
        banner.save(folder / f"{name}.png")
    collection = Collection(folder, skip=["writing"])
    collection.update()
    return collection


@pytest.mark.parametrize(("name", "where"), [("star", "upper left"), ("heart", "lower right")])
def test_inside_finds_a_mark_and_says_where(name, where, banners):
    left, top, width, height = PLACES[name]
    for query in ({"examples": drawn(BY_NAME[name], 0)}, {"text": f"a {name}"}):
        hit, *others = banners.search(inside=True, **query)
        x, y, across, down = hit.region
        assert hit.path.name == f"{name}.png" and hit.reason.endswith(where)
        assert x <= left + width / 2 <= x + across and y <= top + height / 2 <= y + down
        assert across * down < 3 * width * height
        assert max(other.confidence for other in others) < hit.confidence > GOOD_MATCH
        # The numbered scenes are full of shards, which can fall together like a star.
        assert all(x.confidence < GOOD_MATCH for x in others if not x.path.stem.isdigit())


def test_inside_takes_a_region_of_the_example(banners):
    both = Image.new("RGB", (512, 256), "white")
    for left, name in ((0, "star"), (256, "heart")):
        both.paste(mark := drawn(BY_NAME[name], 0), (left, 0), mark)
    assert names(banners.search(both, 1, inside=True, region=(256, 0, 256, 256))) == ["heart.png"]


def test_matches_keeps_the_good_hits_which_may_be_none(best):
    assert kinds(best.search(text="a heart", matches=True)) == ["heart"] * 8
    assert best.search(text="a submarine", matches=True) == []
    assert best.search(scene(0), matches=True) == [] != best.search(scene(0))
    # Other figures in the same style are near an even chance, on either side by processor.
    found = kinds(best.search(drawn(BY_NAME["star"], "new"), None, matches=True))
    assert found[:8] == ["star"] * 8 and not {"town", "dots"} & set(found)


def test_a_copy_does_not_make_the_other_hits_good(model, folder):
    Image.new("RGB", (320, 240), "grey").save(folder / "blank.png")
    drawn(BY_NAME["fish"], 0).save(folder / "fish.png")
    collection = Collection(folder, skip=["writing"])
    collection.update()
    hits = collection.search(drawn(BY_NAME["fish"], 0).resize((200, 200)), matches=True)
    assert names(hits) == ["fish.png"]


def test_sorting_by_date_keeps_the_same_hits(folder):
    for number in range(6):
        os.utime(folder / f"{number}.png", (0, 1e9 + 1e6 * number))
    collection = Collection(folder, profile="classic")
    collection.update()
    by_score, by_date = (names(collection.search(scene(1), 3, sort=x)) for x in ("score", "date"))
    assert by_date == sorted(by_score, reverse=True) != by_score


@pytest.mark.parametrize("colour", ["red", "green", "blue", "yellow"])
def test_a_colour_chooses_among_the_subject(colour, best):
    hits = best.search(text="a heart", colour=colour, k=8)
    assert kinds(hits) == ["heart"] * 8
    by_colour = [x for x in best.search(colour=colour, k=None) if x.path.parent.name == "heart"]
    assert hits[0].path in [hit.path for hit in by_colour[:2]]


def test_a_colour_alone_is_not_found_in_its_neighbours(folder):
    paddock = Image.new("RGB", (200, 200), "olivedrab")
    ImageDraw.Draw(paddock).ellipse((20, 50, 180, 150), "saddlebrown")
    paddock.save(folder / "paddock.png")
    poppy = scene(9).convert("L").convert("RGB")
    ImageDraw.Draw(poppy).ellipse((80, 50, 240, 190), (220, 30, 30))
    poppy.save(folder / "poppy.png")
    collection = Collection(folder, profile="classic")
    collection.update()
    assert names(collection.search(colour="red", matches=True)) == ["poppy.png"]


def test_without_keeps_away_from_its_words(best):
    both = [drawn(BY_NAME[name], "new") for name in ("star", "heart")]
    for unwanted, left in (("a star", "heart"), ("a heart", "star")):
        assert kinds(best.search(both, 5, without=unwanted)) == [left] * 5


def test_a_sketch_finds_its_subject_and_not_other_line_drawings(model, folder):
    outline = [(224, 40), (270, 170), (410, 170), (297, 255), (340, 390), (224, 308), (108, 390)]
    outline += [(151, 255), (38, 170), (178, 170), (224, 40)]
    sketch, ladder = (Image.new("RGB", (448, 448), "white") for _ in range(2))
    ImageDraw.Draw(sketch).line(outline, "black", 6)
    for y in range(60, 400, 60):
        ImageDraw.Draw(ladder).rectangle((150, y, 300, y + 60), outline="black", width=6)
    ladder.save(folder / "ladder.png")
    among, star = scene(20), drawn(BY_NAME["star"], 0).resize((220, 220))
    among.paste(star, (50, 10), star)
    among.save(folder / "star.png")
    collection = Collection(folder, skip=["writing"])
    collection.update()
    assert names(collection.search(sketch, 1, method="meaning")) == ["ladder.png"]
    [hit] = collection.search(sketch, 1)
    assert hit.path.name == "star.png" and "sketch" in hit.reason


def test_reasons_and_evidence_are_plain_data_that_add_up(best):
    hits = pickle.loads(pickle.dumps(best.search(drawn(BY_NAME["star"], "new"), None)))
    assert "loosely" not in hits[0].reason and hits[-1].reason.startswith("Not close")
    for hit in hits:
        assert sum(x["weight"] for x in hit.evidence.values()) == pytest.approx(1, abs=0.01)
    percentiles = [hit.evidence["neighbours"]["percentile"] for hit in hits]
    assert percentiles == sorted(percentiles, reverse=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"examples": scene(0), "inside": True}, "--model google/siglip2"),
        ({"colour": "red", "inside": True}, "to find inside"),
        ({"examples": scene(0), "matches": True, "method": "rrf"}, "only the method auto"),
        ({"colour": "red", "by": "shape"}, "leave out `by`"),
        ({"examples": scene(0), "sort": "size"}, "by score or by date"),
        ({"examples": scene(0), "without": ["dog"]}, "words"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, message, classic):
    with pytest.raises(InputError, match=message):
        classic.search(**arguments)
