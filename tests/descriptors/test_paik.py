import numpy as np
from scenes import scene
from scipy import ndimage

from lookalike.descriptors.grey_histogram import grey_histogram
from lookalike.descriptors.rays import count_on_rays, edge_map, rays_distance, rotation_distances
from lookalike.pictures.decode import decode


def test_figure_7():
    """The paper gives the 3rd, 5th and 8th pixel at 0 degrees, the 7th at 90, and the totals."""
    edges = np.zeros((19, 19), bool)
    edges[9, 9] = edges[0, 1] = True  # The centre, and a pixel on no ray.
    edges[9, [9 + 3, 9 + 5, 9 + 8]] = edges[9 - 7, 9] = True
    for step in (2, 4, 6):
        edges[9 - step, 9 + step] = edges[9 + step, 9 + step] = True
    edges[4, 4] = edges[9, 2] = edges[14, 4] = edges[16, 9] = True
    assert count_on_rays(edges).tolist() == [3, 3, 1, 1, 1, 1, 1, 3]


def test_edges_are_the_thresholded_sobel_magnitude():
    grey = np.asarray(scene(0, (100, 100)).convert("L"))
    across, down = (ndimage.sobel(grey.astype(float), axis, mode="mirror") for axis in (1, 0))
    np.testing.assert_array_equal(edge_map(decode(grey)), np.hypot(across, down) >= 128)


def test_turning_the_map_shifts_the_counts_and_costs_nothing():
    edges = np.random.default_rng(0).random((99, 99)) < 0.3
    upright, turned = count_on_rays(edges), count_on_rays(np.rot90(edges))
    np.testing.assert_array_equal(turned, np.roll(upright, 2))
    assert rays_distance(upright[None], turned[None]) == 0


def test_the_distance_is_the_least_over_eight_turns():
    query, stored = np.array([[[4, 1, 0, 0, 0, 0, 0, 0]], [[0, 0, 0, 1, 5, 0, 0, 0]]], np.float32)
    assert rays_distance(query, stored) == np.float32(np.sqrt(1 + 1 + 1))
    own = rotation_distances(query, query).ravel()
    np.testing.assert_allclose(own[1:], own[:0:-1])  # As in the first row of Table 2.


def test_the_histogram_runs_from_white_to_black():
    grey = np.zeros((100, 100), np.uint8)
    grey[:25] = 255
    histogram = grey_histogram(decode(grey))
    assert (len(histogram), histogram[0], histogram[255]) == (256, 0.25, 0.75)
