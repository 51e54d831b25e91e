import io
from datetime import datetime

import pytest
from data import DATA
from PIL import Image
from scenes import difference, names, scene, write_scenes
from writings import write_film

from lookalike import Collection, Filter, read_picture
from lookalike.pictures.shots import choose_stills

CODECS = {"mp4": "mp4v", "mov": "mp4v", "webm": "VP80", "mkv": "XVID", "avi": "MJPG"}
BLACK = Image.new("RGB", (320, 240))


def seeds_of(number):
    return range(100 * (number + 1), 100 * (number + 1) + 3)


@pytest.fixture(scope="module", params=["classic", "best"])
def films(request, tmp_path_factory):
    if request.param == "best":
        request.getfixturevalue("model")
    folder = write_scenes(tmp_path_factory.mktemp("films").resolve(), range(4))
    for number, (suffix, codec) in enumerate(CODECS.items()):
        shots = [(BLACK, 1), *((scene(seed), 2) for seed in seeds_of(number))]
        write_film(folder / f"film.{suffix}", shots, codec, rate=5)
    for number, suffix in enumerate(("pdf", "tif", "gif"), len(CODECS)):
        first, *rest = map(scene, seeds_of(number))
        first.save(folder / f"pages.{suffix}", save_all=True, append_images=rest)
    collection = Collection(folder, profile=request.param, skip=["writing"])
    assert collection.update().skipped == []
    return collection


@pytest.mark.parametrize(("number", "suffix"), list(enumerate(CODECS)))
def test_a_frame_finds_its_film_once_with_its_shot_and_preview(films, number, suffix):
    for shot, seed in enumerate(seeds_of(number)):
        hits = films.search(scene(seed), k=None)
        assert names(hits)[0] == f"film.{suffix}"
        assert len(set(names(hits))) == len(hits) == 12
        assert (hits[0].format, hits[0].page) == (suffix, None)
        assert 1 + 2 * shot <= hits[0].time < 3 + 2 * shot
        preview = Image.open(io.BytesIO(films.preview(hits[0])))
        assert difference(preview, scene(seed, preview.size)) < 12
        assert difference(read_picture(hits[0].path, time=hits[0].time), scene(seed)) < 12
        assert [x.score for x in hits] == sorted((x.score for x in hits), reverse=True)


@pytest.mark.parametrize(("number", "suffix"), [(5, "pdf"), (6, "tif"), (7, "gif")])
def test_a_page_finds_its_document(films, number, suffix):
    for page, seed in enumerate(seeds_of(number), 1):
        [hit] = films.search(scene(seed), k=1)
        assert (hit.path.name, hit.page, hit.time) == (f"pages.{suffix}", page, None)


def test_a_filter_holds_for_moments_too(films):
    assert {hit.format for hit in films.search(scene(101), where=Filter(formats="png"))} == {"png"}


def test_words_find_a_moment(samples, model, folder):
    star = Image.open(samples / "star" / "star-0.png")
    write_film(folder / "shapes.mp4", [(scene(50), 2), (scene(51), 2), (star, 2), (scene(52), 2)])
    collection = Collection(folder, skip=["writing"])
    collection.update()
    [hit] = collection.search(text="a drawing of a star", k=1)
    assert hit.path.name == "shapes.mp4"
    assert 4 <= hit.time < 6


def test_films_wait_for_their_pass_and_can_be_skipped(folder):
    write_film(folder / "film.mp4", [(scene(20), 1), (scene(21), 1)])
    collection = Collection(folder, profile="classic")
    assert collection.update(passes=["pictures"]).left == {"films": 1}
    assert len(collection.search(scene(21))) == 6
    assert collection.update().left == {}
    assert names(collection.search(scene(21), k=1)) == ["film.mp4"]
    Collection(folder, skip=["films"]).update()
    assert "film.mp4" not in names(collection.search(scene(21)))
    Collection(folder, skip=[]).update()
    assert collection.search(scene(21), k=1)[0].time >= 1


def test_only_a_short_film_is_the_companion_of_a_still_with_its_name(folder):
    write_film(folder / "0.mov", [(scene(0), 3)])
    write_film(folder / "1.mp4", [(scene(1), 8)])
    collection = Collection(folder, profile="classic")
    collection.update()
    for files in (collection.search(scene(0), k=None), collection.pictures()):
        assert [name for name in names(files) if not name.endswith("png")] == ["1.mp4"]
    (folder / "0.png").unlink()
    collection.update()
    assert names(collection.search(scene(0), k=1)) == ["0.mov"]


def test_films_with_one_opening_are_no_duplicates(folder):
    for seed in (30, 31):
        write_film(folder / f"episode-{seed}.mp4", [(scene(29), 2), (scene(seed), 5)])
    collection = Collection(folder, profile="classic")
    collection.update()
    assert collection.duplicates() == []


def test_a_film_that_cannot_be_read_is_skipped_with_a_reason(folder, capfd):
    whole = write_film(folder / "cut.mp4", [(scene(20), 2)]).read_bytes()
    (folder / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (folder / "empty.avi").touch()
    (folder / "notes.mkv").write_text("no film")
    skipped = dict(Collection(folder, profile="classic").update().skipped)
    assert sorted(skipped) == [str(folder / x) for x in ("cut.mp4", "empty.avi", "notes.mkv")]
    assert "cut short" in skipped[str(folder / "cut.mp4")]
    assert capfd.readouterr().err == ""


def test_past_the_bound_the_shortest_shots_give_way():
    lengths = [3, 1, 3, 1, 3, 3]
    shots = [seed for seed, length in enumerate(lengths) for _ in range(length)]
    stills = choose_stills(((n, read_picture(scene(x)).rgb) for n, x in enumerate(shots)), most=4)
    assert [shots[still.position] for still in stills] == [0, 2, 4, 5]


@pytest.mark.data
def test_real_films_are_upright_and_say_what_their_makers_wrote(home):
    collection = Collection(DATA / "films", profile="classic")
    [(unread, _)] = collection.update().skipped
    assert unread.endswith("quicktime-jpeg.mov")  # Its frames lie in other files.
    [phone] = collection.search(where=Filter(camera="ipad"))
    assert (phone.width, phone.height) == (720, 1280)
    assert (phone.taken, phone.camera) == (datetime(2023, 9, 22, 18, 34, 5), "Apple iPad mini")
    assert phone.place.startswith("Berlin")
