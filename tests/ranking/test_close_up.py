"""The costlier evidence on a shortlist: whitening and keypoint geometry."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scenes import scene

from lookalike import Auto, Plain, Query
from lookalike.descriptors.distances import cosine, unit
from lookalike.descriptors.keypoints import find_keypoints
from lookalike.ranking.geometry import BY_CHANCE, matching_points
from lookalike.ranking.whitening import RIDGE, whitened


def keypoints(image):
    return find_keypoints(np.asarray(image.convert("L")))


def from_the_side(image):
    return image.transform(image.size, Image.AFFINE, (0.8, 0.2, 10, -0.1, 0.9, 30), Image.BILINEAR)


def test_whitening_the_cosines_equals_whitening_the_vectors():
    vectors = unit(np.random.default_rng(0).standard_normal((60, 20)) + 1)
    table = cosine(vectors, vectors)
    values, axes = np.linalg.eigh(vectors.T @ vectors + RIDGE * table.mean() * np.eye(20))
    white = vectors @ axes / np.sqrt(values)
    np.testing.assert_allclose(whitened([table]), cosine(white, white), atol=1e-3)


def test_what_many_pictures_share_stops_making_them_alike(snapshot_of, mean_precision):
    random, subjects = np.random.default_rng(0), np.arange(200) // 4
    vectors = random.standard_normal((50, 256))[subjects] + 0.5 * random.standard_normal((200, 256))
    vectors += 1.2 * random.standard_normal((4, 256))[np.arange(200) % 4]  # Four backgrounds.
    snapshot = snapshot_of(main=vectors)
    assert mean_precision(Plain("main"), snapshot, subjects) < 0.2
    assert mean_precision(Auto(graph=False), snapshot, subjects) > 0.9


def test_points_match_from_another_side_but_not_between_other_pictures():
    ours = keypoints(scene(0))
    assert matching_points(ours, keypoints(from_the_side(scene(0)))) > 30
    assert max(matching_points(ours, keypoints(scene(n))) for n in range(1, 12)) <= BY_CHANCE + 2
    assert matching_points(ours, ours[:0]) == matching_points(ours[:3], ours) == 0


def test_keypoints_mend_the_first_hit_and_are_its_reason(snapshot_of):
    found = [keypoints(x) for x in (*map(scene, range(15)), from_the_side(scene(0)))]
    blind = snapshot_of(main=np.random.default_rng(1).standard_normal((16, 256)))
    snapshot = replace(blind, keypoints=lambda rows: [found[row] for row in rows])
    query = Query([snapshot.example(0)])
    assert Auto(fusion=False).rank(query, snapshot).rows[1] != 15
    ranking = Auto().rank(query, snapshot)
    note, points = ranking.note(15), matching_points(found[0], found[15])
    assert ranking.rows[1] == 15 and note.reason.endswith(f"{points} points match")
    assert note.support["keypoints"].weight > 0.2
    assert note.confidence > 0.5 > ranking.note(int(ranking.rows[2])).confidence


@pytest.mark.parametrize("count", [30, 700])
def test_confidence_never_rises_down_a_ranking_nor_depends_on_its_length(count, snapshot_of):
    random = np.random.default_rng(0)
    centres = random.standard_normal((10, 64))[np.arange(count) % 10]
    snapshot = snapshot_of(main=centres + 0.3 * random.standard_normal((count, 64)))
    whole, short = (Auto().rank(Query([snapshot.example(3)]), snapshot, k=k) for k in (None, 9))
    sure = [whole.note(row).confidence for row in whole.rows.tolist()]
    assert sure == sorted(sure, reverse=True) and sure[1] > 0.5 > sure[-1]
    assert [short.note(row).confidence for row in short.rows.tolist()] == pytest.approx(sure[:9])
