"""Refuse matches that two different pictures could reach by chance.

Edges alone cannot tell a copy from another print of one logo, or from another chessboard. So a
simple picture may be recoloured or reframed, but when it is both, its colours must still follow.
"""

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.copies.match import Match
from lookalike.copies.overlay import overlay

_SIDE = 64
_SAME_FRAME = 0.9


def may_be_coincidence(match: Match, is_sparse: bool) -> bool:
    if min(match.shares) > _SAME_FRAME and not match.overlaid:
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
    typical_change = float(np.percentile(np.linalg.norm(ours - theirs, axis=1), 60))
    if _repeats(first[..., 0]):
        return typical_change > 8
    if not is_sparse:
        return False
    if match.overlaid:
        drawn = np.abs(ours[:, 0] - np.median(ours[:, 0])) > 10
        return bool(drawn.any() and np.median(np.linalg.norm(ours - theirs, axis=1)[drawn]) > 25)
    return _correlation(ours[:, 0], theirs[:, 0]) < 0.93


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
