"""One picture of an aligned pair: what kind it is, and what it shows that the other does not."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Mask, Pixels
from lookalike.copies.placement import Placement, moved, scaling
from lookalike.descriptors.ground import TOLERANCE, plain_ground
from lookalike.pictures.picture import longer_side, scaled
from lookalike.pictures.preview import PREVIEW_SIZE

NEARLY_ALL = 0.95
"""The share of a ring of pixels that must have one colour for the ring to be plain."""
TEXTURED = 0.15
"""A picture with this share of soft texture, away from any edge, is a photograph."""


@dataclass(frozen=True, eq=False)
class Side:
    """A picture, and where the other lies in it.

    Attributes:
        rgb: Its pixels, at any size.
        placement: From it onto the other.
    """

    rgb: Pixels
    placement: Placement

    @cached_property
    def small(self) -> Pixels:
        """No larger than a preview, so that what follows means the same at every size."""
        side = longer_side(self.placement.first, PREVIEW_SIZE)
        return scaled(self.rgb, side) if max(self.rgb.shape) > side else self.rgb

    @cached_property
    def steps(self) -> Pixels:
        """The range of grey around each pixel."""
        grey = cv2.cvtColor(self.small, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))))

    @cached_property
    def detail_outside(self) -> float:
        """The share of its edges that lie outside the overlap."""
        edges = self.steps > 2 * TOLERANCE
        return float((edges & ~self._within(3)).sum() / (edges.sum() + 1))

    @cached_property
    def is_frame(self) -> bool:
        """Whether all that it adds is a surround: a border, a screen, or the corners of a turn.

        A plain ring goes round the other picture, and that picture visibly ends there. Around a
        crop the picture goes on.
        """
        outer, inner = self._ring(2), self._ring(-3)
        if not len(outer) or not len(inner):
            return False
        colour = np.median(outer, axis=0)
        on_outer, on_inner = (
            (np.abs(ring - colour).max(1) <= 2 * TOLERANCE).mean() for ring in (outer, inner)
        )
        return bool(on_outer >= NEARLY_ALL and on_inner < NEARLY_ALL * NEARLY_ALL * on_outer)

    @cached_property
    def is_on_ground(self) -> bool:
        """Whether it is a whole figure on a plain ground."""
        return plain_ground(self.small) is not None

    @cached_property
    def is_drawing(self) -> bool:
        """Whether the overlap is flat colour or a figure on a ground, with little soft texture."""
        inside, is_even = self._within(0), self.steps <= 3
        is_calm = cv2.dilate(self.steps, np.ones((3, 3)), iterations=3) <= 4 * TOLERANCE
        is_plain = self.is_on_ground or is_even[inside].mean() > 1 / 2
        return bool(is_plain and (is_calm & ~is_even)[inside].mean() < TEXTURED)

    def _within(self, margin: int) -> Mask:
        """The overlap, grown by `margin` pixels."""
        square = np.ones((2 * abs(margin) + 1,) * 2)
        grow = cv2.dilate if margin > 0 else cv2.erode
        return np.asarray(grow(self._overlap, square) > 0)

    def _ring(self, distance: int) -> Pixels:
        """The pixels that lie just that far outside the overlap, or inside if it is negative."""
        return np.asarray(self.small[self._within(distance + 1) & ~self._within(distance)])

    @cached_property
    def _overlap(self) -> Pixels:
        height, width = self.small.shape[:2]
        corners = moved(self.placement.overlap, scaling(width, height, -1 / 2, -1 / 2))
        mask = np.zeros((height, width), np.uint8)
        return np.asarray(cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), 1))
