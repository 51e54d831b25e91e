"""The two filters that alignment and measuring share."""

import cv2
import numpy as np

from lookalike.arrays import Array, Floats

WINDOW = 9
"""Pixels. Detail is what is finer than this, and it is judged over areas of about this side."""


def smoothed(pixels: Array) -> Floats:
    """Without the finest grain, in which two ways of resampling differ."""
    return np.asarray(cv2.GaussianBlur(pixels.astype(np.float32, copy=False), (3, 3), 0))


def local_mean(values: Floats) -> Floats:
    """The mean over a window around each pixel."""
    return np.asarray(cv2.blur(values, (WINDOW, WINDOW)))


def normalised_detail(grey: Array) -> Floats:
    """The detail with its contrast evened out, so that tone drops out."""
    smooth = smoothed(grey)
    detail = smooth - local_mean(smooth)
    energy = local_mean(detail * detail)
    # Part of the mean energy is added, so that noise in flat areas is not raised to a pattern.
    return np.asarray(detail / np.sqrt(energy + (energy.mean() + 1) / WINDOW))
