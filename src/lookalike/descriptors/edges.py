"""Which way the edges run in each part of the object: a coarse histogram of oriented gradients."""

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.distances import unit
from lookalike.descriptors.figure import figure, grey_thumbnail
from lookalike.pictures.picture import Picture, resized

_SIDE, _CELLS, _DIRECTIONS = 64, 3, 12
_POSITIONS = (np.arange(_SIDE) + 0.5) * _CELLS / _SIDE - 0.5
_SHARES = np.maximum(0, 1 - np.abs(_POSITIONS - np.arange(_CELLS)[:, None])).astype(np.float32)


def edges(picture: Picture) -> Floats:
    """A unit vector of 3 x 3 cells by 12 directions, over the object's bounding box."""
    grey, mask = picture.shared(grey_thumbnail), picture.shared(figure)
    if mask is not None:
        x, y, width, height = cv2.boundingRect(mask)
        grey = grey[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
    grey = resized(grey, (_SIDE, _SIDE))
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    magnitude, angle = cv2.cartToPolar(across, down)
    weight = np.sqrt(magnitude.ravel()) + 1e-3
    upper_share, lower = np.modf(angle.ravel() * (_DIRECTIONS / np.pi))
    bins, pixels = lower.astype(int), np.arange(_SIDE * _SIDE)
    votes = np.zeros((_SIDE * _SIDE, _DIRECTIONS), np.float32)
    votes[pixels, bins % _DIRECTIONS] = weight * (1 - upper_share)
    votes[pixels, (bins + 1) % _DIRECTIONS] = weight * upper_share
    cells = _SHARES @ (_SHARES @ votes.reshape(_SIDE, -1)).reshape(_CELLS, _SIDE, _DIRECTIONS)
    return unit(np.sqrt(cells.ravel()))
