"""Measure the part that two aligned pictures have in common: how simple it is, and how exact."""

from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Mask
from lookalike.copies.comparison import Cells
from lookalike.copies.match import Match
from lookalike.copies.overlay import Overlay, coloured
from lookalike.copies.residue import Residue, residue
from lookalike.pictures.picture import scaled

GRAPHIC = 0.7
"""With more of its pixels in two tones, a picture is a graphic and not a photograph."""
_LEAST_STROKE_EDGES = 22


class CommonPart:
    """`area` is the cells that had to agree. The rest `is_excused` as a caption or as filling."""

    def __init__(self, match: Match, pair: Overlay, cells: Cells, area: Mask) -> None:
        self._match, self._pair = match, pair
        size = pair.mask.shape[::-1]
        pixels = cv2.resize(area.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
        self.inside = cv2.erode(pixels & pair.mask, np.ones((9, 9)), borderValue=0) > 0
        self.is_excused = bool((area != cells.inside).any())
        self.busy_cells = int((cells.busy & area).sum())
        self._is_mostly_busy = self.busy_cells > 0.6 * area.sum()

    @cached_property
    def two_tones(self) -> float:
        return max(two_tones(grey[self.inside]) for grey in (self._pair.first, self._pair.second))

    @property
    def is_graphic(self) -> bool:
        return self.two_tones > GRAPHIC

    @cached_property
    def residue(self) -> Residue:
        return residue(self._coloured, self.inside, self._match.blur)

    @cached_property
    def repeats(self) -> bool:
        """Whether the middle fits about as well somewhere else."""
        if not self._is_mostly_busy:
            return False
        grey = scaled(self._pair.first, 64, least=8)
        top, left = np.array(grey.shape) // 4
        fits = cv2.matchTemplate(grey, grey[top:-top, left:-left], cv2.TM_CCOEFF_NORMED) > 0.8
        return cv2.connectedComponents(fits.view(np.uint8))[0] > 3

    def is_recoloured(self) -> bool:
        """Smoothed, since scaling and JPEG smear colours along edges."""
        first, second = (
            cv2.cvtColor(cv2.GaussianBlur(rgb, (0, 0), 2)[::3, ::3] / 255, cv2.COLOR_RGB2Lab)
            for rgb in (self._coloured.first, self._coloured.second)
        )
        change = np.linalg.norm((first - second)[self.inside[::3, ::3]], axis=1)
        return bool((change > 8).sum() > 0.1 * len(change))

    def differs_by_writing(self) -> bool:
        """Whether a row or a column crosses many strokes that one picture alone has."""
        first, second, both = self._pair.first, self._pair.second, self._pair.mask > 0
        return _has_writing(first, second, both) or _has_writing(first.T, second.T, both.T)

    @cached_property
    def _coloured(self) -> Overlay:
        return coloured(self._match.first, self._match.second, self._pair)


def _has_writing(first: Floats, second: Floats, area: Mask) -> bool:
    slopes = [cv2.Sobel(grey, cv2.CV_32F, 1, 0) for grey in (first, second)]
    for added, other in (slopes, slopes[::-1]):
        is_new = np.abs(added) > 70 + cv2.dilate(np.abs(other), np.ones((3, 3)))
        edges = np.sign(added) * (is_new & area)
        starts = (edges[:, 1:] != edges[:, :-1]) & (edges[:, 1:] != 0)
        if starts.sum(1).max() >= _LEAST_STROKE_EDGES:
            return True
    return False


def two_tones(grey: Array) -> float:
    """The share of the pixels that have about the lightest or the darkest tone."""
    low, high = float(grey.min()), float(grey.max())
    return float(np.mean(np.abs(grey - np.float32(low + high) / 2) > 0.35 * (high - low)))
