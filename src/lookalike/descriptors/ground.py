"""Find the plain ground that a drawing lies on."""

import numpy as np

from lookalike.arrays import Floats, Pixels

TOLERANCE = 12
"""Levels, of 255, within which pixels count as one colour. JPEG noise stays below it."""


def rim(pixels: Pixels) -> Pixels:
    """The outermost pixels of all four sides, in one line."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def plain_ground(pixels: Pixels, share: float = 0.5, tolerance: float = TOLERANCE) -> Floats | None:
    """The colour of the ground, if enough of the picture's rim has one colour.

    Args:
        pixels: Grey or colour.
        share: How much of the rim must have that colour.
        tolerance: How far each channel may differ from it.

    Returns:
        One value for each channel, or None if there is no plain ground.

    Example:
        >>> plain_ground(np.pad(np.zeros((2, 2), np.uint8), 1, constant_values=250)).tolist()
        [250.0]
    """
    edge = rim(pixels).astype(int)
    edge = edge.reshape(len(edge), -1)
    ground: Floats = np.median(edge, axis=0)
    return ground if (np.abs(edge - ground).max(1) <= tolerance).mean() >= share else None
