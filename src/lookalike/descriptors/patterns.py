"""Multi-scale local binary patterns (Ojala, Pietikäinen and Mäenpää 2002)."""

from collections.abc import Sequence

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.descriptors.distances import unit
from lookalike.pictures.picture import Picture, scaled

_SIDE, _SCALES = 192, 4
_MARGINS = (2, 12)
"""How much brighter or darker a neighbour must be to count: above noise, and clearly."""
_RING = ((1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2))

_CODES = np.arange(256, dtype=np.uint8)
_UNIFORM = np.bitwise_count(_CODES ^ (_CODES >> 1 | _CODES << 7)) <= 2
_KINDS = np.eye(10)[np.where(_UNIFORM, np.bitwise_count(_CODES), 9)]


def pattern_shares(greys: Pixels, margins: Sequence[int]) -> Floats:
    """(pictures, margins, 10): the rotation-invariant uniform patterns on the 3 x 3 ring.

    Pattern n (0 to 8) has one run of n neighbours more than the margin brighter than the centre;
    pattern 9 is all the rest. A flat picture gives (1, 0, ..., 0).
    """
    raised = np.array([[cv2.add(grey, np.array(float(x))) for x in margins] for grey in greys])
    centres = raised[..., 1:-1, 1:-1]
    height, width = centres.shape[2:]
    codes = np.zeros_like(centres)
    for y, x in _RING:
        codes += codes
        codes += (greys[:, None, y : y + height, x : x + width] > centres).view(np.uint8)
    counts = [[cv2.calcHist([x], [0], None, [256], [0, 256]).ravel() for x in row] for row in codes]
    return np.asarray(np.array(counts) @ _KINDS / (height * width))


def patterns(picture: Picture) -> Floats:
    """A unit vector of pattern shares at four scales, two margins and both polarities."""
    grey = scaled(picture.grey, _SIDE, least=24)
    shares = []
    for _ in range(_SCALES):
        shares.append(pattern_shares(np.stack([grey, ~grey]), _MARGINS))
        grey = cv2.pyrDown(grey)
    return unit(np.ravel(shares) ** 0.4)
