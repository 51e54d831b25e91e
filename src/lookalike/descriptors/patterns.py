"""Multi-scale local binary patterns (Ojala, Pietikäinen and Mäenpää 2002)."""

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
_KINDS = np.where(_UNIFORM, np.bitwise_count(_CODES), 9)


def pattern_shares(grey: Pixels, margin: int) -> Floats:
    """The shares of the ten rotation-invariant uniform patterns on the 3 x 3 ring.

    Pattern n (0 to 8) has one run of n neighbours more than `margin` brighter than the centre;
    pattern 9 is all the rest. A flat picture gives (1, 0, ..., 0).
    """
    centre = cv2.add(grey[1:-1, 1:-1], np.array(float(margin)))
    height, width = centre.shape
    codes = np.zeros((height, width), np.uint8)
    for y, x in _RING:
        codes += codes
        codes += (grey[y : y + height, x : x + width] > centre).view(np.uint8)
    counts = cv2.calcHist([codes], [0], None, [256], [0, 256]).ravel()
    return np.bincount(_KINDS, counts, 10) / codes.size


def patterns(picture: Picture) -> Floats:
    """A unit vector of pattern shares at four scales, two margins and both polarities."""
    grey = scaled(picture.grey, _SIDE, least=24)
    shares = []
    for _ in range(_SCALES):
        shares += [pattern_shares(g, margin) for g in (grey, ~grey) for margin in _MARGINS]
        grey = cv2.pyrDown(grey)
    return unit(np.concatenate(shares) ** 0.4)
