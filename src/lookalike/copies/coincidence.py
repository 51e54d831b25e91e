"""Refuse matches that two different pictures could reach by chance.

Edges alone cannot tell a copy from another print of one logo, or from another chessboard. So a
simple picture may be recoloured or reframed, but when it is both, its colours must still follow.
"""

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.copies.comparison import Cells
from lookalike.copies.match import Match
from lookalike.copies.overlay import Overlay, overlay
from lookalike.descriptors.figure import rim

_SIDE = 64
_SAME_FRAME, _CONTAINED = 0.9, 0.97


def may_be_coincidence(match: Match, fine: Overlay, cells: Cells, is_sparse: bool) -> bool:
    is_reframed = min(match.shares) <= _SAME_FRAME
    if not is_reframed and not match.overlaid:
        return False
    if (pair := overlay(match.first, match.second, match.matrix, _SIDE, in_colour=True)) is None:
        return True
    inside = cv2.erode(pair.mask, np.ones((5, 5)), borderValue=0) > 0
    first, second = (
        np.asarray(cv2.cvtColor(x / 255, cv2.COLOR_RGB2Lab), np.float32)
        for x in (pair.first, pair.second)
    )
    ours, theirs = first[inside], second[inside]
    if not len(ours):
        return True
    change = np.linalg.norm(ours - theirs, axis=1)
    if _repeats(first[..., 0]):
        return bool(np.percentile(change, 60) > 8)
    smaller = match.first if match.shares[0] > match.shares[1] else match.second
    if is_reframed and _is_emblem(smaller.grey):
        # Smoothed, since scaling and JPEG smear colours along edges.
        smooth = np.linalg.norm(cv2.GaussianBlur(first - second, (0, 0), 2)[inside], axis=1)
        is_exact = np.percentile(smooth, 80) < 5 and cells.typical > 0.975
        if not is_exact or not _is_one_within_the_other(match):
            return True
    if not is_sparse:
        return False
    if match.overlaid:
        drawn = np.all([np.abs(x[:, 0] - np.median(x[:, 0])) > 10 for x in (ours, theirs)], 0)
        is_recoloured = drawn.any() and np.median(change[drawn]) > 25
        return bool(is_recoloured or cells.typical < 0.987 or not _differs_by_writing(fine))
    return _correlation(ours[:, 0], theirs[:, 0]) < 0.93


def _is_emblem(grey: Pixels) -> bool:
    """Whether it is a whole drawing on a plain ground. A crop would cut through the drawing."""
    edge = rim(grey).astype(int)
    return bool((np.abs(edge - np.median(edge)) <= 24).mean() > 0.75)


def _is_one_within_the_other(match: Match) -> bool:
    """Cropping and pasting leave it so. Only turning by an odd angle loses corners of both."""
    x, y = np.abs(match.matrix[:2, 0])
    return bool(max(match.shares) > _CONTAINED or min(x, y) > 0.05 * max(x, y))


def _differs_by_writing(pair: Overlay) -> bool:
    """Whether one line crosses many strokes or a whole bar. Another mouth on a smiley does not."""
    difference = pair.first - pair.second
    strokes, bar = (
        np.abs(cv2.Sobel(difference, cv2.CV_32F, *order)) * pair.mask > 70
        for order in ((1, 0), (0, 1))
    )
    crossings = (strokes[:, 1:] > strokes[:, :-1]).sum(1)
    return bool(crossings.max() >= 16 or (bar.sum(1) > 0.9 * pair.mask.sum(1) + 1).any())


def _repeats(lightness: Floats) -> bool:
    """Whether the middle of a picture fits about as well somewhere else in it."""
    height, width = lightness.shape
    top, left = height // 4, width // 4
    lightness = np.ascontiguousarray(lightness)
    middle = lightness[top : height - top, left : width - left]
    fits = cv2.matchTemplate(lightness, middle, cv2.TM_CCOEFF_NORMED) > 0.8
    return cv2.connectedComponents(fits.view(np.uint8))[0] > 3


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))
