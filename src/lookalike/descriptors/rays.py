"""Edge pixels on eight rays from the centre (Paik et al. 2008, section 3.1)."""

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.descriptors.distances import euclidean
from lookalike.pictures.picture import Picture, resized

SIDE = 100
EDGE_THRESHOLD = 128.0
"""Sobel magnitude on 0-255 grey. A sharp step of 32 grey levels reaches it."""

DIRECTIONS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))
"""Steps in x and y for 0, 45, ... 315 degrees, anticlockwise from the right."""


def paper_grey(picture: Picture) -> Pixels:
    """The 100 x 100 grey picture that both of the paper's descriptors read."""
    return resized(picture.grey, (SIDE, SIDE))


def edge_map(picture: Picture, threshold: float = EDGE_THRESHOLD) -> Mask:
    """Where the Sobel magnitude, equation [1], reaches `threshold`."""
    grey = picture.shared(paper_grey)
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    return np.asarray(cv2.magnitude(across, down) >= threshold)


def count_on_rays(edges: Mask) -> Floats:
    """Edge pixels on each ray of a square map, the centre left out.

    The centre of a 100 x 100 map is its 50th pixel, and every ray is 49 pixels long. A 3 x 3 map
    whose only edge is right of the centre gives (1, 0, 0, 0, 0, 0, 0, 0).
    """
    centre = (len(edges) - 1) // 2
    x, y = centre + np.array(DIRECTIONS).T[:, :, None] * np.arange(1, centre + 1)
    return np.asarray(edges[y, x].sum(1), np.float32)


def rays(picture: Picture, threshold: float = EDGE_THRESHOLD) -> Floats:
    """8 values: the edge pixels on each ray of the picture's edge map."""
    return count_on_rays(edge_map(picture, threshold))


def rotation_distances(queries: Floats, vectors: Floats) -> Floats:
    """(8, q, n): equation [2] with the stored picture turned by 0, 45, ... 315 degrees."""
    turned = np.concatenate([np.roll(queries, -turn, axis=1) for turn in range(8)])
    return euclidean(turned, vectors).reshape(8, len(queries), len(vectors))


def rays_distance(queries: Floats, vectors: Floats) -> Floats:
    """The least of `rotation_distances`, so that a turn by 45 degrees costs nothing."""
    return np.asarray(rotation_distances(queries, vectors).min(0))
