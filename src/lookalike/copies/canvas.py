"""Draw what two aligned pictures both show on one grid of pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Pixels
from lookalike.copies.filters import WINDOW
from lookalike.copies.placement import Placement, Size, moved, scaling
from lookalike.pictures.picture import resized


@dataclass(frozen=True, eq=False)
class Canvas:
    """The overlap of two pictures, the way up that the first is.

    Attributes:
        first: The first picture's pixels.
        second: The second's, on the same grid.
        mask: 1 where both have pixels, else 0.
        onto: From the first's unit square to the canvas, whose pixels are 1 wide.
    """

    first: Pixels
    second: Pixels
    mask: Pixels
    onto: Floats


def shared_pixels(first: Pixels, second: Pixels, placement: Placement) -> float:
    """How many real pixels the coarser of the two has in the overlap. Enlarging adds none."""
    pictures = zip(
        (first, second), (placement.first, placement.second), placement.shares, strict=True
    )
    return min(
        min(pixels.shape[0] * pixels.shape[1], width * height) * share
        for pixels, (width, height), share in pictures
    )


def draw(first: Pixels, second: Pixels, placement: Placement, pixels: float) -> Canvas:
    """Resample both pictures, grey or colour, so that their overlap has about `pixels` pixels."""
    low, high = placement.overlap.min(0).clip(0, 1), placement.overlap.max(0).clip(0, 1)
    size = np.array(placement.first, float)
    size *= np.sqrt(pixels / (size.prod() * placement.shares[0]))
    # A long strip is widened until the filters fit into it.
    size = np.rint(np.maximum(size, 2 * WINDOW / (high - low))).astype(int)
    (left, top), (right, bottom) = np.rint([low * size, high * size]).astype(int)
    onto = scaling(size[0], size[1], -left, -top)
    ours = resized(first, (size[0], size[1]))[top:bottom, left:right]
    theirs = warped(second, onto @ np.linalg.inv(placement.matrix), (right - left, bottom - top))
    mask = np.zeros(ours.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.rint(moved(placement.overlap, onto)).astype(np.int32), 1)
    # The outermost pixels are mixed with whatever lay beyond them in either picture.
    inner = cv2.erode(mask, np.ones((3, 3)), iterations=2, borderValue=0)
    return Canvas(ours, theirs, inner, onto)


def warped(pixels: Array, onto: Floats, size: Size, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """Draw a picture on a grid of `size` pixels, by a matrix from its unit square onto it."""
    # Resizing comes first, since a warp that shrinks would alias.
    wanted = np.rint(np.hypot(*onto[:2, :2])).clip(1, pixels.shape[1::-1]).astype(int)
    to_square = scaling(*1 / wanted, *1 / wanted / 2)
    matrix = scaling(1, 1, -1 / 2, -1 / 2) @ onto @ to_square
    small = resized(pixels, (wanted[0], wanted[1]))
    return np.asarray(
        cv2.warpAffine(small, matrix[:2], size, None, interpolation, cv2.BORDER_REPLICATE)
    )
