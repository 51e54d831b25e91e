"""How much of a picture would be called one colour, read from its palette.

A palette's bins are coarse: brown spills into that of red, and pure blue shares one with violet.
So each bin gets the weight by which, over all colours, the palette best tells the likeness.
"""

from functools import cache, lru_cache

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.descriptors.palette import bins_of

RGB = tuple[int, int, int]

_HALF_CHROMA = 0.12
"""Chroma is compressed to half at this value: past it, a hue goes by the same name."""
_LIGHTNESS_TOLERANCE, _CHROMA_TOLERANCE = 0.3, 0.22
"""How far, in lightness and in compressed chroma, a colour still passes for another."""
_LEVELS, _FITTING_STEPS = 12, 100
_TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
_TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
"""Ottosson's Oklab, in which a hue stays the same from pale to strong. CIELAB's blue does not."""
_GAMMA = 2.2


def colour_shares(palettes: Floats, colour: RGB) -> Floats:
    """From 0 to 1, how much of each picture has about one colour.

    Args:
        palettes: (n, 196) palettes of pictures.
        colour: In sRGB.
    """
    counts = palettes * palettes * palettes
    shares = counts @ _weights(colour) / np.maximum(counts.sum(1), 1e-12)
    return np.asarray(np.minimum(shares, 1))


@lru_cache(maxsize=64)
def _weights(colour: RGB) -> Floats:
    """Non-negative least squares, by multiplicative updates."""
    colours, bins, gram = _all_colours()
    apart = np.square(_by_name(colours) - _by_name(np.array([colour], np.uint8))).sum(1)
    wanted = np.exp(-np.square(apart)) @ bins
    weights = np.ones(len(gram))
    for _ in range(_FITTING_STEPS):
        weights *= wanted / (gram @ weights + 1e-9)
    return weights.astype(np.float32)


@cache
def _all_colours() -> tuple[Pixels, Floats, Floats]:
    """A grid of colours, their bins, and the bins' Gram matrix. Most real colours are dull."""
    grid = np.indices([_LEVELS] * 3).reshape(3, -1).T * 255 / (_LEVELS - 1)
    grey = grid.mean(1, keepdims=True)
    colours = np.vstack([grey + (grid - grey) * share for share in (1, 0.6, 0.2)]).astype(np.uint8)
    bins = bins_of(cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0])
    return colours, bins, bins.T @ bins


def _by_name(colours: Pixels) -> Floats:
    """Oklab, scaled so that colours up to a unit apart are called the same."""
    lab = np.cbrt((colours / 255) ** _GAMMA @ np.transpose(_TO_CONES)) @ np.transpose(_TO_OKLAB)
    hue = lab[:, 1:] / (np.linalg.norm(lab[:, 1:], axis=1, keepdims=True) + _HALF_CHROMA)
    return np.hstack([lab[:, :1] / _LIGHTNESS_TOLERANCE, hue / _CHROMA_TOLERANCE])
