import numpy as np
import pytest
from PIL import Image, ImageOps
from samples import KINDS, drawn, fish
from scenes import scene
from skimage.feature import local_binary_pattern

from lookalike import Descriptor, InputError, each
from lookalike.descriptors.outline import outline
from lookalike.descriptors.palette import palette
from lookalike.descriptors.patterns import pattern_shares
from lookalike.descriptors.table import CLASSIC, resolve
from lookalike.pictures.decode import decode

BY_NAME = {descriptor.name: descriptor for descriptor in CLASSIC}


@pytest.mark.parametrize("descriptor", CLASSIC, ids=BY_NAME)
def test_conformance(descriptor):
    awkward = [Image.new("RGB", size, "grey") for size in ((1, 1), (448, 1), (50, 50))]
    pictures = [decode(image) for image in (scene(0), drawn(fish, 0), *awkward)]
    vectors = descriptor.describe(pictures)
    assert np.isfinite(vectors).all()
    np.testing.assert_array_equal(descriptor.describe(pictures[1:2])[0], vectors[1])
    distances = descriptor.distance(vectors, vectors)
    np.testing.assert_allclose(distances, distances.T, atol=1e-4)
    assert distances.diagonal().max() < 1e-3 < distances[0, 1]


def test_the_outline_ignores_position_size_turn_and_mirror():
    moved = Image.new("RGBA", (448, 400))
    moved.paste(
        ImageOps.mirror(drawn(fish, 0).rotate(67, expand=True)).resize((240, 240)), (9, 150)
    )
    likeness = [outline(decode(drawn(kind, 0))) @ outline(decode(moved)) for kind in KINDS]
    assert KINDS[np.argmax(likeness)] is fish and max(likeness) > 0.98


def test_the_palette_follows_perceived_colour():
    red, *others = (
        palette(decode(Image.new("RGB", (9, 9), x)))
        for x in ("#e02020", "#d03030", "orange", "blue")
    )
    crimson, orange, blue = np.array(others) @ red
    assert crimson > 0.9 > orange > blue


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_patterns_match_scikit_image_where_its_interpolation_changes_nothing():
    # On a smooth slope with no ties, a corner and the point on the circle lie on the same side.
    y, x = np.indices((20, 20))
    grey = (3 * x + 8 * y).astype(np.uint8)
    expected = local_binary_pattern(grey, 8, 1, "uniform")[1:-1, 1:-1].astype(int)
    np.testing.assert_allclose(
        pattern_shares(grey[None], [0]).ravel(), np.bincount(expected.ravel(), None, 10) / 324
    )


def test_patterns_on_paper():
    pit = np.array([[9, 9, 9], [9, 0, 9], [9, 9, 9]], np.uint8)
    cross = np.array([[0, 9, 0], [9, 5, 9], [0, 9, 0]], np.uint8)
    assert pattern_shares(np.stack([pit, cross]), [2, 9]).argmax(2).tolist() == [[8, 0], [9, 0]]


def test_a_family_shares_its_weight_among_its_members():
    assert resolve({"Shape": 1, "color": 2}, BY_NAME) == {
        "outline": 0.5,
        "edges": 0.5,
        "palette": 2,
    }


@pytest.mark.parametrize("by", [["smell"], {"shape": -1}, {"shape": 0}, {"shape": float("nan")}])
def test_wrong_choices_are_refused(by):
    with pytest.raises(InputError):
        resolve(by, BY_NAME)


def test_a_descriptor_that_gives_no_numbers_is_named():
    broken = Descriptor("broken", "own", each(lambda picture: np.array([np.nan])))
    with pytest.raises(InputError, match="'broken'"):
        broken.encode([decode(scene(0))])
