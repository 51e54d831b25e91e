import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scenes import difference, scene
from skimage.feature import graycomatrix, graycoprops

from lookalike.descriptors.cooccurrence import LEVELS, cooccurrence_matrices, haralick_features
from lookalike.descriptors.gradient import gradient
from lookalike.descriptors.min_max import min_max
from lookalike.descriptors.second_order import second_order
from lookalike.descriptors.surface import Surface, prepared, segment
from lookalike.descriptors.table import PAPER_TEXTURES
from lookalike.pictures.decode import decode

STRIPES = np.tile(np.array([0, 0, 100, 100], np.uint8), (16, 4))


def whole(grey):
    return Surface(np.ascontiguousarray(grey), np.ones(grey.shape, bool))


@pytest.mark.parametrize("seed", range(3))
def test_cooccurrence_matches_scikit_image(seed):
    surface = whole(np.asarray(scene(seed, (70, 50)).convert("L")))
    angles = np.arange(4) * np.pi / 4
    expected = graycomatrix(surface.grey // 8, [1], angles, LEVELS, symmetric=True, normed=True)
    matrices = cooccurrence_matrices(surface.grey, surface.mask)
    np.testing.assert_allclose(matrices, expected[:, :, 0].transpose(2, 0, 1), atol=1e-9)
    properties = ["ASM", "contrast", "correlation", "homogeneity", "entropy"]
    features = [graycoprops(expected, name)[0] for name in properties]
    np.testing.assert_allclose(haralick_features(matrices), features, rtol=1e-6)


def test_cooccurrence_counts_only_pairs_inside_the_mask():
    mask = np.zeros(STRIPES.shape, bool)
    mask[:, 2:4] = True
    assert (cooccurrence_matrices(STRIPES, mask)[:, 12, 12] == 1).all()


def test_the_vectors_have_the_sizes_of_the_paper():
    assert [len(function(whole(STRIPES))) for function in PAPER_TEXTURES.values()] == [
        15,
        12,
        8,
        16,
    ]


def test_gradients_of_stripes_do_not_cancel():
    expected = 400 * 14 / 16  # A step of 100 under the Sobel kernel, but for the two outer columns.
    assert gradient(whole(STRIPES)).tolist() == [expected, *[0] * 7, expected, 0, 0, 0]
    assert min_max(whole(STRIPES)).tolist() == [0, 0, 0, 0, expected, 0, 0, 0]
    assert min_max(whole(STRIPES.T)).tolist() == [0, 0, 0, 0, 0, 0, expected, 0]


def test_second_derivatives_see_stripes_across_and_not_along():
    across, along, *_ = second_order(whole(STRIPES)).reshape(4, 4)
    assert across[0] == pytest.approx(100 * 14 / 16) and not along.any()


def with_caption(image):
    captioned = ImageOps.expand(image, (0, 0, 0, 40), "white")
    ImageDraw.Draw(captioned).text((60, 250), "Figure 3: gravel", "black", font_size=16)
    return captioned


@pytest.mark.parametrize(
    "edit",
    [
        lambda image: ImageOps.expand(image, 30, "white"),
        lambda image: ImageOps.expand(image, (0, 25), "black"),
        with_caption,
        lambda image: ImageOps.expand(with_caption(image), 10, "black"),
        lambda image: image.point(lambda level: level + 30),
    ],
    ids=["border", "letterbox", "caption", "both", "brighter"],
)
def test_preprocessing_undoes(edit):
    texture = scene(0).convert("L").point(lambda level: 30 + level * 2 // 3)
    assert difference(prepared(decode(edit(texture))).grey, prepared(decode(texture)).grey) < 1


def test_segmentation_keeps_objects_and_drops_specks():
    image = Image.new("L", (128, 128), 255)
    for centre, radius in ((30, 20), (90, 25), (60, 1)):
        ImageDraw.Draw(image).circle((centre, centre), radius, 0)
    labels = segment(np.asarray(image))
    assert sorted(labels[[5, 60, 30, 90], [120, 60, 30, 90]]) == [0, 0, 1, 2]
    assert segment(np.asarray(scene(0).convert("L"))).all()
