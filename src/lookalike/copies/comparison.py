"""Compare aligned pixels cell by cell, after making them equally sharp."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask
from lookalike.copies.overlay import Overlay

_CELL, _WINDOW = 8, (9, 9)
_BLURS = (0.7, 1.0, 1.4, 2.0, 2.8)
_NOISE = 6.0
"""The energy, in squared grey levels, that compression alone leaves in a flat cell."""


@dataclass(frozen=True)
class Cells:
    """Per cell: how alike the two pictures are, and each one's energy in units of the noise."""

    likeness: Floats
    first: Floats
    second: Floats
    inside: Mask
    blur: float
    """How much the first had to be blurred to match the second; negative for the reverse."""

    @cached_property
    def busy(self) -> Mask:
        return self.inside & (np.maximum(self.first, self.second) > 2)

    @cached_property
    def typical(self) -> float:
        """The median likeness where both have detail, which no caption can shift."""
        both = self.likeness[self.inside & (np.minimum(self.first, self.second) > 1)]
        return float(np.sort(both)[len(both) // 2]) if len(both) else 0.0


def compare(pair: Overlay) -> Cells:
    # Filters see only the inside, or the edge of a turned picture would count as a difference.
    mask = cv2.erode(pair.mask, np.ones((7, 7)), borderValue=0).astype(np.float32)
    surround = mask / (cv2.blur(mask, _WINDOW) + 1e-6)
    grid = (max(1, mask.shape[1] // _CELL), max(1, mask.shape[0] // _CELL))

    def band(grey: Floats, blur: float = 0) -> Floats:
        smooth = cv2.GaussianBlur(grey, (0, 0), (0.5 + blur**2) ** 0.5) * mask
        return np.asarray(smooth - cv2.blur(smooth, _WINDOW) * surround, np.float32)

    def per_cell(values: Floats) -> Floats:
        return np.asarray(cv2.resize(values, grid, interpolation=cv2.INTER_AREA), np.float32)

    def cells(ours: Floats, theirs: Floats, blur: float) -> Cells:
        return _cells(per_cell(ours**2), per_cell(theirs**2), per_cell(ours * theirs), inside, blur)

    inside, ours, theirs = per_cell(mask) > 0.4, band(pair.first), band(pair.second)
    best = cells(ours, theirs, 0)
    for sign in (1, -1):
        for blur in _BLURS if 0.5 < best.typical < 0.99 and not best.blur else ():
            bands = (
                (band(pair.first, blur), theirs) if sign > 0 else (ours, band(pair.second, blur))
            )
            trial = cells(*bands, sign * blur)
            if trial.typical <= best.typical:
                break
            best = trial
    return best


def _cells(first: Floats, second: Floats, product: Floats, inside: Mask, blur: float) -> Cells:
    alike = product**2 > 0.64 * first * second + 1
    ratios = np.sort(second[alike] / first[alike])
    gain = float(ratios[len(ratios) // 2]) ** 0.5 if len(ratios) else 1.0
    first, second = first * gain, second / gain
    common = np.minimum(first, second)
    floor = _NOISE + 0.02 * float((common**2).sum() / (common.sum() + 1e-9))
    # The sign is dropped: recolouring may make a part lighter than its surroundings, or darker.
    likeness = (np.abs(product) + floor / 2) / np.sqrt((first + floor / 2) * (second + floor / 2))
    return Cells(likeness, first / floor, second / floor, inside, blur)
