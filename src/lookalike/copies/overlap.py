"""Two aligned pictures laid on each other: where they differ, and what each shows beyond."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.copies.canvas import Canvas, draw, shared_pixels
from lookalike.copies.difference import NOISE, Difference, difference, windows
from lookalike.copies.filters import WINDOW, smoothed
from lookalike.copies.placement import Placement
from lookalike.copies.side import Side

BOLD = 0.04
"""Detail of this contrast, as a share of the picture's, is more than compression leaves."""
DIFFERS = 0.25
"""The residue of bold detail from which a window shows something else in each picture."""


@dataclass(frozen=True, eq=False)
class Overlap:
    """A pair, with all that is derived from it computed when it is first needed.

    Attributes:
        first: The first picture in colour, at any size.
        second: The second.
        placement: How the first lies on the second.
        damaged: For each, whether it is cut off. Its blank part is then left out.
        is_repainted: Whether the ground of one was replaced without knowing its transparency.
    """

    first: Pixels
    second: Pixels
    placement: Placement
    damaged: tuple[bool, bool] = (False, False)
    is_repainted: bool = False

    @cached_property
    def pixels(self) -> float:
        """How many pixels are compared."""
        return max(1, shared_pixels(self.first, self.second, self.placement))

    @property
    def pixels_in_files(self) -> float:
        """How many could be, at the originals' sizes."""
        sizes = (self.placement.first, self.placement.second)
        return min(math.prod(x) * y for x, y in zip(sizes, self.placement.shares, strict=True))

    @cached_property
    def canvas(self) -> Canvas:
        """Both on one grid."""
        canvas = draw(self.first, self.second, self.placement, self.pixels)
        for rgb, is_damaged in zip((canvas.first, canvas.second), self.damaged, strict=True):
            if is_damaged:
                window = np.ones((WINDOW, WINDOW))
                is_blank = cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, window).max(2) <= 1
                near_blank = cv2.dilate(is_blank.view(np.uint8), window, iterations=3)
                if (mask := canvas.mask & (1 - near_blank)).mean() > 1 / WINDOW:
                    canvas = replace(canvas, mask=mask)
        return canvas

    @cached_property
    def difference(self) -> Difference:
        """Both in grey, after the global edit that makes them most alike."""
        return difference(self.canvas)

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        """Each picture on its own."""
        return Side(self.first, self.placement), Side(self.second, self.placement.reversed())

    @cached_property
    def colours(self) -> tuple[Floats, Floats]:
        """Each window's mean colour in each picture, from 0 to 1."""
        ours, theirs = (
            windows(x.astype(np.float32)) for x in (self.canvas.first, self.canvas.second)
        )
        return ours / 255, theirs / 255

    @cached_property
    def busy(self) -> Mask:
        """The windows in which either picture has detail."""
        ours, theirs, _ = self.difference.energies
        return np.asarray((ours + theirs > NOISE**2) & self.difference.inside)

    @cached_property
    def residue(self) -> Floats:
        """For each window, from 0 where the two agree to about 1 where they are unrelated."""
        return self._residue(NOISE)

    @cached_property
    def bold_residue(self) -> Floats:
        """The same, in which faint detail counts for little."""
        return self._residue(BOLD)

    @cached_property
    def differing(self) -> Mask:
        """The windows that show something else in each picture."""
        return np.asarray(self.bold_residue > DIFFERS)

    @cached_property
    def added_detail(self) -> float:
        """From -1, if only the first has detail where they differ, to 1 if only the second has."""
        ours, theirs = (float(x[self.differing].sum()) for x in self.difference.energies[:2])
        return (theirs - ours) / (theirs + ours + NOISE**2)

    @cached_property
    def grain(self) -> float:
        """The correlation of the finest detail, where there is little. Two exposures share none."""
        greys = (
            cv2.cvtColor(x, cv2.COLOR_RGB2GRAY) for x in (self.canvas.first, self.canvas.second)
        )
        ours, theirs = (np.asarray(grey - smoothed(grey), np.float32) for grey in greys)
        shared, both = windows(2 * ours * theirs), windows(ours**2 + theirs**2)
        # Burnt-out areas have no noise, and would agree between any two exposures.
        if not (has_grain := (both > NOISE) & self.difference.inside).any():
            return 0.0
        is_quiet = has_grain & (both <= np.median(both[has_grain]))
        return float(shared[is_quiet].sum() / both[is_quiet].sum())

    def _residue(self, floor: float) -> Floats:
        ours, theirs, apart = self.difference.energies
        return np.asarray(apart / (ours + theirs + floor**2) * self.difference.inside)
