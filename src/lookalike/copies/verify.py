"""Is one picture an edited copy of another, and how was it edited?"""

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.copies.alignment import Guess, guesses, is_sound
from lookalike.copies.coincidence import may_be_coincidence
from lookalike.copies.common import CommonPart
from lookalike.copies.comparison import compare
from lookalike.copies.match import Match, shares_of
from lookalike.copies.overlay import detail, overlay, recoloured, refined
from lookalike.copies.prints import Print
from lookalike.copies.verdict import judge

_LEAST_SHARE = 0.55
"""Of one of the two pictures. Less is a shared logo, or two shots that overlap."""
_PART = 0.36
_ROUGH_SIDE, _FINE_SIDE = 64, 176


def verify(first: Print, second: Print, thorough: bool = True) -> Match | None:
    """`thorough` also tries the slow search for crops that have no keypoints."""
    for guess in guesses(first, second, thorough):
        if match := _confirm(first, second, guess):
            return match
    return None


def _confirm(first: Print, second: Print, guess: Guess) -> Match | None:
    matrix = guess.matrix
    if max(shares_of(first, second, matrix)) < _LEAST_SHARE:
        return None
    if guess.inliers < 8:
        rough = overlay(first, second, matrix, _ROUGH_SIDE)
        if rough is None:
            return None
        ours, theirs = (detail(x, rough.mask, 1, 4) for x in (rough.first, rough.second))
        if np.vdot(ours, theirs) ** 2 <= 0.16 * np.vdot(ours, ours) * np.vdot(theirs, theirs):
            return None
        matrix = refined(rough)
        if (
            not guess.inliers
            and is_sound(matrix)
            and (rough := overlay(first, second, matrix, _ROUGH_SIDE))
        ):
            matrix = refined(rough)
    return _judged(first, second, matrix)


def _judged(first: Print, second: Print, matrix: Floats) -> Match | None:
    for _ in range(3):
        if not is_sound(matrix) or (pair := overlay(first, second, matrix, _FINE_SIDE)) is None:
            return None
        cells, is_part = compare(pair), min(shares_of(first, second, matrix)) < _PART
        if (verdict := judge(cells, is_part)) or cells.typical < 0.6:
            break
        matrix = refined(pair)
        if np.abs(cv2.transform(first.corners[None], (matrix - pair.matrix)[:2])).max() < 0.001:
            break
    assert pair
    if not verdict and cells.typical > 0.75 and (repainted := recoloured(first, second, pair)):
        cells = compare(repainted)
        verdict = judge(cells, is_part)
    if not verdict:
        return None
    match = Match(first, second, pair.matrix, verdict.closeness, verdict.overlaid, cells.blur)
    common = CommonPart(match, pair, cells, verdict.area)
    return None if may_be_coincidence(match, common, verdict) else match
