"""V1: grey-level co-occurrence features (Abdulsalam, equations 1 to 6)."""

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.descriptors.surface import Surface

LEVELS = 32
OFFSETS = ((0, 1), (1, 1), (1, 0), (1, -1))
"""Rows and columns to the second pixel. The other four directions give the transposes."""

_I, _J = (index.ravel().astype(float) for index in np.indices((LEVELS, LEVELS)))
_WEIGHTS = np.stack([(_I - _J) ** 2, 1 / (1 + (_I - _J) ** 2), _I, _I * _I, _I * _J], axis=1)


def cooccurrence_matrices(grey: Pixels, mask: Mask) -> Floats:
    """(4, LEVELS, LEVELS): symmetric shares of the pairs that lie wholly inside `mask`."""
    height, width = grey.shape
    # Level LEVELS stands for "outside", and falls off the histogram.
    inside = cv2.copyTo(grey // (256 // LEVELS), mask.view(np.uint8), np.full_like(grey, LEVELS))
    padded = cv2.copyMakeBorder(inside, 0, 1, 1, 1, cv2.BORDER_CONSTANT, value=LEVELS)
    pairs = [[inside, padded[y : y + height, 1 + x : 1 + x + width]] for y, x in OFFSETS]
    counts = np.array(
        [cv2.calcHist(pair, [0, 1], None, [LEVELS] * 2, [0, LEVELS] * 2) for pair in pairs], float
    )
    counts += counts.transpose(0, 2, 1)
    return np.asarray(counts / np.maximum(counts.sum((1, 2), keepdims=True), 1))


def haralick_features(matrices: Floats) -> Floats:
    """(5, directions): energy, inertia, correlation, difference moment and entropy.

    A flat picture gives 1, 0, 1, 1 and 0.
    """
    shares = matrices.reshape(len(matrices), -1)
    inertia, moment, mean, square, product = (shares @ _WEIGHTS).T
    variance = square - mean**2
    varies = variance > 1e-9
    correlation = np.divide(product - mean**2, variance, out=np.ones_like(mean), where=varies)
    entropy = -np.einsum("ij,ij->i", shares, np.log(np.maximum(shares, 1e-30)))
    return np.array([np.einsum("ij,ij->i", shares, shares), inertia, correlation, moment, entropy])


def cooccurrence(surface: Surface) -> Floats:
    """15 values: the mean, deviation and skew of each feature over the directions.

    The skew is the cube root of the third central moment, which stays small when the directions
    agree; the standardised skew of four near-equal numbers is noise.
    """
    features = haralick_features(cooccurrence_matrices(surface.grey, surface.mask))
    mean = features.mean(1)
    offsets = features - mean[:, None]
    return np.concatenate([mean, np.sqrt((offsets**2).mean(1)), np.cbrt((offsets**3).mean(1))])
