"""How much of each colour a picture holds, in the perceptual space CIELAB."""

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.descriptors.distances import unit
from lookalike.descriptors.figure import figure, thumbnail
from lookalike.pictures.picture import Picture

_GROUND_WEIGHT = 0.05


def _shares(centres: list[int], steps: int) -> Floats:
    """(centres, steps): how each fine step of 0-255 divides between its two nearest centres."""
    values = (np.arange(steps) + 0.5) * 256 / steps
    return np.array([np.interp(values, centres, row) for row in np.eye(len(centres))], np.float32)


_LIGHTNESS_CENTRES = [15, 90, 165, 240]
_HUE_CENTRES = [78, 106, 120, 129, 138, 153, 188]  # Most real colours lie close to grey.
_LIGHTNESS, _HUE = _shares(_LIGHTNESS_CENTRES, 16), _shares(_HUE_CENTRES, 64)


def palette(picture: Picture) -> Floats:
    """A unit vector: the cube roots of a smooth 4 x 7 x 7 histogram. Plain ground counts little."""
    lab = cv2.cvtColor(picture.shared(thumbnail), cv2.COLOR_RGB2Lab)

    def counts(mask: Pixels | None) -> Floats:
        fine = cv2.calcHist([lab], [0, 1, 2], mask, [16, 64, 64], [0, 256] * 3)
        return np.asarray(_LIGHTNESS @ (_HUE @ fine @ _HUE.T).reshape(16, -1)).ravel()

    mask = picture.shared(figure)
    whole = counts(None)
    return unit(np.cbrt(whole if mask is None else counts(mask) + _GROUND_WEIGHT * whole))


def bins_of(lab: Pixels) -> Floats:
    """(n, 196): how each of (n, 3) colours in OpenCV's 8-bit CIELAB divides among the bins."""
    lightness, a, b = _LIGHTNESS.T[lab[:, 0] // 16], _HUE.T[lab[:, 1] // 4], _HUE.T[lab[:, 2] // 4]
    return np.asarray(np.einsum("ni,nj,nk->nijk", lightness, a, b).reshape(len(lab), -1))
