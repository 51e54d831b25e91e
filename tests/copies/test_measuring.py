"""Alignment, the record and the verdict, on pairs of pictures without a store."""

import json

import cv2
import numpy as np
import pytest
from fit_copies import LOWERING, RAISING
from pairs import original, thumbnail
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from scenes import encoded, scene

from lookalike.copies.flattening import reflattened
from lookalike.copies.model import COEFFICIENTS, fitted
from lookalike.copies.originals import overlap_of
from lookalike.copies.placement import UNIT_SQUARE, Placement, moved, scaling
from lookalike.copies.record import Record, record_of
from lookalike.copies.verdict import GROUP_THRESHOLD, SEARCH_THRESHOLD, Verdict
from lookalike.copies.verify import compare_files, compare_previews
from lookalike.copies.wording import describe_edit


def judged(first, second):
    files = encoded(first), encoded(second)
    guess = compare_previews(*map(thumbnail, files))
    return guess, compare_files(*map(original, files), guess, trace=True)


def test_a_placement_knows_its_turn_its_stretch_and_its_region():
    quarter = Placement(np.array([[0.0, -1, 1], [1, 0, 0], [0, 0, 1]]), (400, 300), (300, 400))
    assert (quarter.turn, quarter.stretch, quarter.is_mirrored) == (90, 1, False)
    part = Placement(scaling(-1 / 2, 1 / 4, 1, 1 / 2), (100, 100), (400, 400))
    assert (part.is_mirrored, part.stretch, part.shares) == (True, 2, (1, 1 / 8))
    assert part.region == (200, 200, 200, 100)
    assert not Placement(scaling(1, 1, 2), (9, 9), (9, 9)).is_sound


@pytest.mark.parametrize("seed", range(6))
def test_an_affine_map_is_recovered_to_half_a_pixel(seed):
    rng, source = np.random.default_rng(seed), scene(seed, (480, 360))
    warp = cv2.getRotationMatrix2D((240, 180), rng.uniform(-180, 180), rng.uniform(1.2, 1.5))
    warp = scaling(1, rng.uniform(0.85, 1)) @ np.vstack([warp, [0, 0, 1]])
    copy = Image.fromarray(cv2.warpAffine(np.asarray(source), warp[:2], (400, 300)))
    _, verdict = judged(copy, source)
    found = moved(UNIT_SQUARE, verdict.placement.matrix) * source.size - 0.5
    expected = moved(UNIT_SQUARE * copy.size - 0.5, np.linalg.inv(warp))
    assert np.abs(found - expected).max() < 0.5


def test_the_record_is_the_same_either_way_round():
    first, second = scene(0), scene(0).filter(ImageFilter.GaussianBlur(1))
    ImageDraw.Draw(second).text((20, 200), "Greetings", "white", font_size=28)
    pictures = [original(encoded(x)).picture for x in (first, second)]
    same = Placement(np.eye(3), first.size, second.size)
    forward, backward = (record_of(overlap_of(*x, same), 0) for x in (pictures, pictures[::-1]))
    assert forward == pytest.approx(backward, abs=0.3)
    assert forward.regions > 0 and forward.length > 2 * forward.thickness


def test_the_committed_model_fits_the_record_and_is_monotone():
    assert list(json.loads(COEFFICIENTS.read_text())["copy"]["weights"]) == [
        *Record._fields,
        "bias",
    ]
    records = np.random.default_rng(0).normal(0, 2, (200, len(Record._fields)))
    for name in (*RAISING, *LOWERING):
        more = records + np.eye(len(Record._fields))[Record._fields.index(name)]
        gain = fitted("copy").log_odds(more) - fitted("copy").log_odds(records)
        assert (gain * (1 if name in RAISING else -1) >= -1e-9).all(), name


def test_the_files_tell_one_digit_that_the_previews_cannot_show():
    pages = [Image.new("RGB", (1240, 1754), "white") for _ in range(2)]
    for page, digit in zip(pages, "17", strict=True):
        draw = ImageDraw.Draw(page)
        draw.rectangle((80, 70, 1160, 200), "navy")
        for row in range(25):
            words = (
                f"Item {row * 37} of the order, at {row * row + 100}{digit if row == 9 else 0}.50"
            )
            draw.text((90 + row % 3 * 90, 260 + 55 * row), words, "black", font_size=24)
    guess, verdict = judged(*pages)
    assert not guess.changes.overlay and not guess.is_confirmed
    assert verdict.is_confirmed and verdict.score < SEARCH_THRESHOLD


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda x: x.point(lambda level: level // 2 * 2), "saved again"),
        (ImageOps.mirror, "mirrored"),
        (lambda x: x.resize((240, 240)), "stretched"),
        (lambda x: x.convert("L"), "in grey"),
        (lambda x: x.filter(ImageFilter.GaussianBlur(2)), "softer"),
        (lambda x: x.point(lambda level: level + 25), "brightness or contrast changed"),
        (lambda x: ImageEnhance.Color(x).enhance(1.5), "recoloured"),
        (lambda x: ImageOps.expand(x, 30, "white"), "set in a larger picture"),
    ],
)
def test_each_edit_has_its_words_and_no_others(edit, words):
    _, verdict = judged(scene(4), edit(scene(4)))
    assert verdict.score > GROUP_THRESHOLD and describe_edit(verdict) == words


def test_a_verdict_survives_the_store_and_being_reversed():
    _, verdict = judged(scene(4), scene(4).crop((40, 0, 300, 200)).convert("L"))
    again = Verdict.from_text(verdict.as_text()).reversed().reversed()
    assert again.placement.matrix == pytest.approx(verdict.placement.matrix)
    assert again._replace(placement=None) == verdict._replace(placement=None)
    assert describe_edit(verdict.reversed()) == "example cropped to 68% of it, in colour"


def test_another_ground_is_exact_with_alpha_and_flooded_without():
    alpha = np.pad(np.full((3, 3), 255, np.uint8), 1)
    rgb = np.repeat(255 - alpha[..., None] // 2, 3, axis=2)
    rgb[2, 2] = 255
    expected = rgb * (alpha[..., None] > 0)
    for known in (alpha, None):
        assert (reflattened(rgb, known, (0, 0, 0)) == expected).all()
