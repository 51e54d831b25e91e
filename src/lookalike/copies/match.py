"""Two pictures that were found to be one, and how they lie on each other."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.copies.alignment import zoom_of
from lookalike.copies.overlay import coloured, overlay, shared_polygon
from lookalike.copies.prints import Print
from lookalike.descriptors.ground import rim
from lookalike.pictures.picture import Region


@dataclass(frozen=True)
class Match:
    """`matrix` takes the first picture's frame to the second's.

    `overlaid` and `blur` are positive where the second has the caption or is the softer one.
    """

    first: Print
    second: Print
    matrix: Floats
    closeness: float
    overlaid: int
    blur: float

    @cached_property
    def shares(self) -> tuple[float, float]:
        """How much of the first, and of the second, both pictures show."""
        return shares_of(self.first, self.second, self.matrix)

    @cached_property
    def rank(self) -> float:
        """From 0 to 1: `closeness`, less for other colours, another frame, or a turn."""
        error = 1.0
        if pair := overlay(self.first, self.second, self.matrix, 128):
            pair = coloured(self.first, self.second, pair)
            ours, theirs = (cv2.GaussianBlur(x, (0, 0), 1) for x in (pair.first, pair.second))
            spread = sum((cv2.meanStdDev(x, mask=pair.mask)[1] ** 2).sum() for x in (ours, theirs))
            error = min(1, (sum(cv2.mean((ours - theirs) ** 2, pair.mask)) / (spread + 3)) ** 0.5)
        reframed = 0.5 * min(1 - min(self.shares), 0.03) + 0.01 * (1 - self.shares[0])
        moved = np.abs(self.matrix[:2, :2] / zoom_of(self.matrix) - np.eye(2)).max() > 0.1
        return float(np.clip(self.closeness - 0.1 * error - reframed - 0.002 * moved, 0, 1))

    @property
    def is_stretched(self) -> bool:
        widths = np.hypot(*self.matrix[:2, :2])
        return bool(widths.max() > 1.05 * widths.min())

    @property
    def is_askew(self) -> bool:
        """Whether it is turned by other than a right angle."""
        x, y = np.abs(self.matrix[:2, 0])
        return bool(min(x, y) > 0.05 * max(x, y))

    def reversed(self) -> "Match":
        matrix = np.linalg.inv(self.matrix)
        return Match(self.second, self.first, matrix, self.closeness, -self.overlaid, -self.blur)

    @property
    def region(self) -> Region:
        """The box of what both show, in the pixels of the second picture's original."""
        _, polygon = shared_polygon(self.second, self.first, np.linalg.inv(self.matrix))
        corners = (polygon * max(self.second.size)).round().clip(0, self.second.size).astype(int)
        return Region(*corners.min(0).tolist(), *np.ptp(corners, axis=0).tolist())

    @property
    def second_shows_more(self) -> bool:
        """Whether the second shows something that the first has cut off or written over."""
        return self.overlaid < 0 or (self.shares[1] < 0.9 and not self.second_is_framed)

    @cached_property
    def second_is_framed(self) -> bool:
        """Whether the second picture only adds mostly plain surroundings, as a screenshot does."""
        if self.shares[1] > 0.9:
            return False
        grey = self.second.grey
        _, polygon = shared_polygon(self.second, self.first, np.linalg.inv(self.matrix))
        inner = np.zeros_like(grey)
        cv2.fillConvexPoly(inner, np.rint(polygon * max(grey.shape)).astype(np.int32), 1)
        edge = cv2.dilate(inner, np.ones((9, 9))) > cv2.dilate(inner, np.ones((3, 3)))
        if not edge.any():
            return False
        # A crop cuts through the picture, so that its edge is not of one colour.
        tone = np.median(grey[edge])
        is_ground = np.abs(grey - tone) <= 16
        if is_ground[edge].mean() < 0.8:
            return False
        if abs(tone - np.median(rim(self.first.grey))) <= 8:  # No frame shows where the first ends.
            return bool(is_ground[inner == 0].mean() > 0.75)
        plain = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))) <= 3
        return bool(plain[inner == 0].mean() > 0.6)


def shares_of(first: Print, second: Print, matrix: Floats) -> tuple[float, float]:
    area, _ = shared_polygon(first, second, matrix)
    return area / first.extent.prod(), area * zoom_of(matrix) ** 2 / second.extent.prod()
