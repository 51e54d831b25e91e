import random
import string

import pytest
from PIL import Image, ImageFont
from PIL.ExifTags import Base
from scenes import names, scene, write_scenes
from writings import JAPANESE, latin_font, page_of, write_pdf

from lookalike import Collection, Filter

FILLER = [
    "Please keep this page for your own records.",
    "Our office is open from nine until five daily,",
    "and we answer every letter within one week.",
    "Thank you very much for reading this far.",
]


def write_letter(path, line):
    page_of([line, *FILLER], (640, 260)).save(path)


def every_byte(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()


@pytest.fixture(scope="module")
def papers(tmp_path_factory, model, samples):
    folder = write_scenes(tmp_path_factory.mktemp("papers").resolve(), range(3))
    for name in ("star-0.png", "star-1.png"):
        Image.open(samples / "star" / name).save(folder / name.replace("star", "drawing"))
    write_letter(folder / "a.png", "Lasagne with ricotta and spinach")
    write_letter(folder / "b.png", "Stromrechnung für Jürgen Weiß")
    write_letter(folder / "c.png", "A star was seen over New York")
    write_letter(folder / "d.png", "York has a new 1NV0ICE number")
    write_pdf(folder / "report.pdf", ["Annual report", "The quokka population doubled"])
    page = page_of(["Appendix on marmalade", *FILLER], (640, 260))
    scene(9).save(folder / "scan.tif", save_all=True, append_images=[page])
    exif = Image.Exif()
    exif[Base.ImageDescription] = "Grandmother Wilhelmina"
    scene(7).save(folder / "family.jpg", exif=exif)
    scene(8).save(folder / "Zanzibar_2019.png")
    collection = Collection(folder)
    assert collection.update().skipped == []
    return collection


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ricotta", "a.png"),
        ("recipe with ricotta", "a.png"),
        ("jurgen weiss", "b.png"),
        ("Rechnung", "b.png"),
        ("quokka population", "report.pdf"),
        ("marmalade", "scan.tif"),
        ("wilhelmina", "family.jpg"),
    ],
)
def test_a_rare_word_puts_its_picture_first(papers, text, expected):
    hits = papers.search(text=text, k=None)
    assert names(hits)[0] == expected
    assert len(set(names(hits))) == len(hits) == len(papers)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert names(papers.search(text=text, k=2)) == names(hits)[:2]


def test_pictures_of_a_thing_come_before_a_page_that_mentions_it(papers):
    first, second, third = names(papers.search(text="a star", k=3))
    assert ({first, second}, third) == ({"drawing-0.png", "drawing-1.png"}, "c.png")


def test_a_page_is_not_found_by_a_stray_word_of_a_sentence(papers):
    hits = papers.search(text="an orange star was drawn with a Stromrechnung", k=None)
    [letter] = (hit for hit in hits if hit.path.name == "b.png")
    assert "Stromrechnung" not in letter.reason


def test_a_hit_quotes_the_words_and_shows_where_they_are(papers):
    [hit] = papers.search(text="RICOTTA", k=1)
    left = 30 + latin_font(22).getlength("Lasagne with ")
    assert (hit.reason, hit.page) == ("It says “ricotta”", None)
    assert hit.confidence >= 0.5
    assert hit.region == pytest.approx((left, 30, latin_font(22).getlength("ricotta"), 26), abs=12)
    for word in ("quokka", "marmalade"):
        [hit] = papers.search(where=Filter(written=word))
        assert (hit.reason, hit.page) == (f"It says “{word}”", 2)
        assert papers.preview(hit) == papers.preview(hit, page=2) != papers.preview(hit, page=1)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("york new", "c.png d.png"),
        ('"new york"', "c.png"),
        ("invoice", "d.png"),
        ("spinnach", "a.png"),
        ("ricotta york", ""),
        ("zanzibar 2019", "Zanzibar_2019.png"),
        ("png", ""),
        ("ricotta OR york", ""),
        ("ricotta NOT spinach", ""),
        ('ricotta*) ("spinach', "a.png"),
        ("tokens:ricotta", ""),
    ],
)
def test_written_words_must_all_be_there(papers, written, expected):
    assert sorted(names(papers.search(where=Filter(written=written)))) == expected.split()


def test_a_file_name_counts_only_in_quotes(papers):
    assert names(papers.search(text='a painting "zanzibar"')) == ["Zanzibar_2019.png"]
    assert not any("Zanzibar" in hit.reason for hit in papers.search(text="zanzibar"))


def test_no_characters_are_syntax(papers):
    generator = random.Random(0)
    for _ in range(60):
        noise = "".join(generator.choices(string.punctuation + "\0\n 東é\ud800", k=6))
        assert names(papers.search(where=Filter(written=f"ricotta {noise}"))) in (["a.png"], [])


def test_japanese_is_found_inside_a_sentence(folder, model, lacking):
    if not JAPANESE.exists():
        lacking("the font of fonts-ipafont-gothic is missing")
    font = ImageFont.truetype(JAPANESE, 26)
    page_of(["東京駅で新幹線の切符を買いました", "ありがとうございます"], font=font).save(
        folder / "a.png"
    )
    page_of(["京都の東にある寺を訪ねました", "ありがとうございます"], font=font).save(
        folder / "b.png"
    )
    collection = Collection(folder)
    collection.update()
    assert names(collection.search(where=Filter(written="東京"))) == ["a.png"]
    assert names(collection.search(text="寺", k=1)) == ["b.png"]


def test_reading_follows_the_pictures_and_leaves_plain_ones_alone(folder, model):
    write_letter(folder / "a.png", "Lasagne with ricotta")
    collection, totals = Collection(folder), []
    assert collection.update(passes=["pictures"]).left == {"writing": 7}
    assert collection.search(where=Filter(written="ricotta")) == []
    assert collection.update(progress=lambda done, total: totals.append(total)).left == {}
    assert set(totals) == {1}
    assert names(collection.search(where=Filter(written="ricotta"))) == ["a.png"]


@pytest.mark.parametrize("erase", ["forget", "skip"])
def test_classic_reads_when_asked_and_no_byte_of_it_outlives_erasing(folder, home, erase):
    other = folder.parent / "other"
    other.mkdir()
    write_letter(other / "kept.png", "Marmalade")
    write_letter(folder / "a.png", "Xylophone quetzal")
    write_letter(folder / "deleted.png", "Zeppelin")
    where = Filter(written="xylophone")
    Collection(folder, profile="classic").update()
    assert Collection(folder).search(where=where) == []
    for each in (folder, other):
        Collection(each, profile="classic", skip=[]).update()
    assert names(Collection(folder).search(where=where)) == ["a.png"]
    (folder / "deleted.png").unlink()
    Collection(folder).update()
    # An index cuts off the start that a word shares with the one before, so ends are looked for.
    traces = [b"lophone", b"uetzal", b"eppelin"]
    assert all(trace in every_byte(home) for trace in traces)
    if erase == "forget":
        Collection(folder).forget()
    else:
        Collection(folder, skip=["writing"]).update()
    assert not [trace for trace in traces if trace in every_byte(home)]
    assert names(Collection(other).search(where=Filter(written="marmalade"))) == ["kept.png"]
