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
_BINS = np.stack(np.meshgrid(_LIGHTNESS_CENTRES, _HUE_CENTRES, _HUE_CENTRES, indexing="ij"), -1)
_GREY = 128
_HALF_CHROMA = 50
"""Chroma is compressed to half at this value: past it, a hue goes by the same name."""
_LIGHTNESS_TOLERANCE, _CHROMA_TOLERANCE = 70, 0.16
"""How far, in levels and in compressed chroma, a colour still passes for another."""


def palette(picture: Picture) -> Floats:
    """A unit vector: the cube roots of a smooth 4 x 7 x 7 histogram. Plain ground counts little."""
    lab = cv2.cvtColor(picture.shared(thumbnail), cv2.COLOR_RGB2Lab)

    def counts(mask: Pixels | None) -> Floats:
        fine = cv2.calcHist([lab], [0, 1, 2], mask, [16, 64, 64], [0, 256] * 3)
        return np.asarray(_LIGHTNESS @ (_HUE @ fine @ _HUE.T).reshape(16, -1)).ravel()

    mask = picture.shared(figure)
    whole = counts(None)
    return unit(np.cbrt(whole if mask is None else counts(mask) + _GROUND_WEIGHT * whole))


def colour_shares(palettes: Floats, colour: Floats) -> Floats:
    """From 0 to 1, how much of each picture has about one colour.

    Args:
        palettes: (n, 196) palettes of pictures.
        colour: The palette of a picture that is all of that colour.
    """
    bins, own = _BINS.reshape(-1, 3), colour**3 / (colour**3).sum()
    apart = np.square(_by_name(bins) - _by_name(own @ bins)).sum(1)
    likeness = np.exp(-apart / 2)
    likeness = np.minimum(likeness / (own @ likeness), 1).astype(np.float32)
    counts = palettes * palettes * palettes
    return np.asarray(counts @ likeness / np.maximum(counts.sum(1), 1e-12))


def _by_name(lab: Floats) -> Floats:
    """CIELAB, scaled so that colours a unit apart are still called the same."""
    hue = lab[..., 1:] - _GREY
    hue = hue / (np.linalg.norm(hue, axis=-1, keepdims=True) + _HALF_CHROMA)
    return np.concatenate([lab[..., :1] / _LIGHTNESS_TOLERANCE, hue / _CHROMA_TOLERANCE], -1)
