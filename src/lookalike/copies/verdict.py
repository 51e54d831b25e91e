"""Decide from compared cells whether two pictures are one picture, edited."""

from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Mask
from lookalike.copies.comparison import Cells

ALIKE = 0.7
_LEAST_CELLS = 6
_CAPTION_HEIGHT, _STAMP = 0.3, 0.045
_EXCUSE = 0.05
_ONE_CELL = np.ones((3, 3), np.uint8)


class Verdict(NamedTuple):
    """Attributes:
    area: The cells that had to agree.
    closeness: Their mean likeness, less a little if others had to be excused.
    overlaid: 1 if the second picture has a caption or a stamp, -1 if the first has, else 0.
    """

    area: Mask
    closeness: float
    overlaid: int
    is_sparse: bool


def judge(cells: Cells, is_part: bool) -> Verdict | None:
    """None unless all that differs is a caption, or plain filling around one of the pictures.

    Where one picture `is_part` of the other, or something must be excused, the rest has to agree
    all the better: that is how a shared logo or frame looks too.
    """
    differs = cells.busy & (cells.likeness < ALIKE)
    agrees = cells.busy & ~differs
    if agrees.sum() < max(_LEAST_CELLS, 0.3 * cells.busy.sum()):
        return None
    is_sparse = _density(cells, cells.inside) < 0.9

    def verdict(area: Mask, overlaid: int = 0, is_sparse: bool = is_sparse) -> Verdict:
        closeness = float(cells.likeness[cells.busy & area].mean())
        return Verdict(area, closeness - _EXCUSE * (area is not cells.inside), overlaid, is_sparse)

    if _holds(cells, cells.inside, is_part):
        return verdict(cells.inside)
    if _holds(cells, core := _within_filling(cells, agrees), True):
        return verdict(core)
    if not is_part and _is_stamped(cells, differs):
        return verdict(agrees, _busier(cells, differs), is_sparse=False)
    for axis in () if is_part else (0, 1):
        band = _caption(cells, differs, axis)
        if band.any() and _holds(cells, cells.inside & ~band, True):
            return verdict(cells.inside & ~band, _busier(cells, band & differs))
    return None


def _busier(cells: Cells, area: Mask) -> int:
    return 1 if cells.second[area].sum() > cells.first[area].sum() else -1


def _density(cells: Cells, area: Mask) -> float:
    """From 0 for a sparse drawing, which agrees with others by chance, to 1 for a photograph."""
    busy = (cells.busy & area).sum()
    return float(np.clip((busy / max(1, area.sum()) - 0.45) / 0.3, 0, 1) * min(1, busy / 100))


def _holds(cells: Cells, area: Mask, strict: bool) -> bool:
    counted = cells.busy & area
    if counted.sum() < _LEAST_CELLS:
        return False
    density, likeness = _density(cells, area), cells.likeness[counted]
    weight = np.sqrt(np.maximum(cells.first, cells.second)[counted])
    differing = np.average(likeness < ALIKE, weights=weight)
    least = 0.985 - 0.055 * density if strict else 0.965 - 0.08 * density
    least -= 0.015 * (np.median(weight) < 3)  # Noise weighs more where all is faint.
    return bool(differing <= 0.012 + 0.018 * density and np.median(likeness) >= least)


def _is_stamped(cells: Cells, differs: Mask) -> bool:
    """Whether a photograph is untouched but for a small mark, such as a date or a watermark."""
    is_small = differs.sum() <= _STAMP * cells.busy.sum()
    return bool(is_small and cells.typical >= 0.99 and _density(cells, cells.inside) > 0.75)


def _within_filling(cells: Cells, agrees: Mask) -> Mask:
    """The part of a photograph that is left between padding or filled corners; else nothing."""
    hull = np.zeros(agrees.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(np.argwhere(agrees)[:, ::-1].astype(np.int32)), 1)
    core = cv2.erode(hull, _ONE_CELL) > 0
    beyond = cells.inside & (cv2.dilate(hull, _ONE_CELL) == 0)
    if core.sum() < 80 or agrees[core].mean() < 0.8 or beyond.sum() < 4:
        return np.zeros_like(core)
    plainer, busier = sorted(np.mean(x[beyond] > 1) for x in (cells.first, cells.second))
    return core & bool(plainer < 0.2 and busier > 0.5)


def _caption(cells: Cells, differs: Mask, axis: int) -> Mask:
    """The band across `axis` that holds most of the difference, if it looks like added writing.

    Writing runs a good way along its band, and adds detail to one picture. On a bar, which hides
    detail too, it runs the whole way.
    """
    count = differs.shape[axis]
    height = min(count, int(_CAPTION_HEIGHT * count) + 1)
    start = np.convolve(differs.sum(1 - axis), np.ones(height), "valid").argmax()
    lines = np.indices(differs.shape)[axis]
    band = (lines >= start) & (lines < start + height)
    marks = band & differs
    if not marks.any():
        return np.asarray(marks)
    length = marks.any(axis).sum() / (band & cells.inside).any(axis).sum()
    ratio = np.log((cells.first[marks] + 1) / (cells.second[marks] + 1))
    one_sided = abs(ratio.mean()) / (np.abs(ratio).mean() + 1e-9)
    dense = _density(cells, cells.inside & ~band) > 0.5
    bar = length > 0.85 and (dense or one_sided > 0.5)
    is_line = marks.any(axis).sum() >= max(5, 2.5 * marks.any(1 - axis).sum())
    is_rest_exact = cells.typical > 0.995
    writing = (length > 0.45 and one_sided > 0.75) or (is_rest_exact and (length > 0.6 or is_line))
    return np.asarray(band & bool((bar or writing) and (axis == 0 or dense or is_rest_exact)))
