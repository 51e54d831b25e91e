import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scenes import scene
from writings import JAPANESE, latin_font, page_of

from lookalike.encoders.reader import load_reader


def read(image):
    return load_reader()(np.asarray(image))


def test_german_is_read_with_its_accents_and_in_order():
    lines = ["Bäckerei Müller, Hauptstraße 12", "Brötchen und Käse"]
    assert [word.text for word in read(page_of(lines))] == " ".join(lines).split()


def test_japanese_is_read(lacking):
    if not JAPANESE.exists():
        lacking("the font of fonts-ipafont-gothic is missing")
    page = page_of(["東京駅で新幹線の切符を買いました"], font=ImageFont.truetype(JAPANESE, 28))
    assert "".join(word.text for word in read(page)) == "東京駅で新幹線の切符を買いました"


def test_a_box_lies_around_its_word():
    words = read(page_of(["fresh ricotta cheese"]))
    left, right = (30 + latin_font(22).getlength(x) for x in ("fresh ", "fresh ricotta"))
    assert np.multiply(words[1].box, (640, 480) * 2) == pytest.approx((left, 30, right, 56), abs=9)


@pytest.mark.parametrize("angle", [90, 180, 270, 12])
def test_turned_writing_is_read(angle):
    page = page_of(["Harbour timetable"], (400, 400), top=180).rotate(angle, fillcolor="white")
    assert [word.text for word in read(page)] == ["Harbour", "timetable"]


def test_small_writing_at_the_end_of_a_long_screenshot_is_read():
    screen = Image.new("RGB", (500, 6000), "white")
    ImageDraw.Draw(screen).text((20, 5950), "unsubscribe here", "black", latin_font(13))
    assert [word.text for word in read(screen)] == ["unsubscribe", "here"]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 200)])
def test_a_picture_without_writing_has_no_words(size):
    assert read(scene(3).convert("RGB").resize(size)) == []
