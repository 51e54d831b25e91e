"""Lay a transparent picture on another ground, as its flattened copy may have been."""

from collections.abc import Sequence

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.descriptors.ground import TOLERANCE, rim

Colour = tuple[float, ...]


def flattening_ground(rgb: Pixels) -> int:
    """The level of the ground that decoding laid a transparent picture on: black or white."""
    edge = rim(rgb)
    is_black, is_white = edge.max(1) <= TOLERANCE, edge.min(1) >= 255 - TOLERANCE
    return 0 if is_black.sum() > is_white.sum() else 255


def is_near(rgb: Pixels, colour: Sequence[float] | Floats, tolerance: float) -> Mask:
    """Where no channel is further than `tolerance` from `colour`."""
    middle = np.array(colour, float)
    return np.asarray(cv2.inRange(rgb, middle - tolerance, middle + tolerance) > 0)


def reflattened(rgb: Pixels, alpha: Pixels | None, ground: Colour) -> Pixels:
    """The decoded pixels of a transparent picture, on `ground`.

    Args:
        rgb: On the ground that decoding chose.
        alpha: None for a preview, which has lost it. The ground is then flooded from the rim.
        ground: Red, green and blue.
    """
    old = flattening_ground(rgb)
    if alpha is None:
        is_ground = np.pad(is_near(rgb, [old] * 3, 2 * TOLERANCE), 1, constant_values=True)
        _, parts = cv2.connectedComponents(is_ground.view(np.uint8))
        clear = (parts == parts[0, 0])[1:-1, 1:-1].astype(np.float32)
    else:
        clear = 1 - alpha.astype(np.float32) / 255
    shift = clear[..., None] * (np.array(ground, np.float32) - old)
    return np.asarray((rgb + shift).clip(0, 255).round(), np.uint8)
