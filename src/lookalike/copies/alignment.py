"""Refine guesses until two pictures lie on each other to a fraction of a pixel."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Pixels
from lookalike.copies.canvas import draw, shared_pixels
from lookalike.copies.filters import local_mean, normalised_detail
from lookalike.copies.guesses import Guess
from lookalike.copies.placement import AFFINE_TERMS, Placement, moved, scaling
from lookalike.copies.thumbnail import TINY, Thumbnail

LEAST_SHARE = 0.55
"""Of one of the two pictures. Less is a shared logo, or two shots that overlap."""
ALIGNED_CORRELATION = 0.6
"""Of normalised detail. Below it, two pictures do not lie on each other, and are not measured."""
MOST_STEPS = 6
"""Gauss-Newton steps at one size. A guess that needs more is wrong."""
SETTLED = 0.15
"""Pixels. After a step that moves no corner further, the next would change nothing that shows."""
SAMPLE = 6000
"""Pixels that a least-squares fit of a dozen numbers reads."""


class Alignment(NamedTuple):
    """A refined guess, and the correlation of the two pictures' detail under it."""

    placement: Placement
    inliers: int
    correlation: float


def aligned(first: Thumbnail, second: Thumbnail, guesses: Iterable[Guess]) -> list[Alignment]:
    """The different placements that `guesses` lead to at a small size, in their order."""
    found: list[Alignment] = []
    for placement, inliers in guesses:
        if not _is_plausible(placement):
            continue
        known = next((n for n, x in enumerate(found) if _are_close(x.placement, placement)), None)
        if known is None:
            placement, correlation = refined(first.grey, second.grey, placement, 3 * TINY**2)
            if correlation < ALIGNED_CORRELATION:
                continue
            known = next(
                (n for n, x in enumerate(found) if _are_close(x.placement, placement)), None
            )
        if known is None:
            found.append(Alignment(placement, inliers, correlation))
        else:
            found[known] = found[known]._replace(inliers=max(inliers, found[known].inliers))
    return found


def refined(
    first: Pixels, second: Pixels, placement: Placement, pixels: float
) -> tuple[Placement, float]:
    """Improve a placement by Lucas and Kanade's method, on a canvas of at most `pixels`.

    Returns:
        The placement, and the correlation of detail before the last step: 0 if it went astray.
    """
    pixels, before = min(pixels, max(3 * TINY**2, shared_pixels(first, second, placement))), 0.0
    for _ in range(MOST_STEPS):
        better, correlation, distance = _step(first, second, placement, pixels)
        if not _is_plausible(better):
            return placement, 0.0
        # Most guesses are wrong, and show it by gaining too little to arrive.
        is_hopeless = 3 * correlation - 2 * before < ALIGNED_CORRELATION
        if distance < SETTLED or is_hopeless or correlation < before:
            return better, correlation
        placement, before = better, correlation
    return placement, before


def _step(
    first: Pixels, second: Pixels, placement: Placement, pixels: float
) -> tuple[Placement, float, float]:
    canvas = draw(first, second, placement, pixels)
    ours, theirs = normalised_detail(canvas.first), normalised_detail(canvas.second)
    product, *energies = (
        cv2.mean(a * b, canvas.mask)[0] for a, b in ((ours, theirs), (ours, ours), (theirs, theirs))
    )
    if not product:
        return placement, 0.0, 0.0
    theirs *= np.sign(product)
    error, both = ours - theirs, (ours + theirs) / 2
    # Where the pictures differ, as under a caption, they must not pull at the fit.
    weight = canvas.mask / (1 + 2 * local_mean(error * error)) ** 2
    stride = 1 + int((error.size / SAMPLE) ** (1 / 2) / 2)
    sample = np.s_[::stride, ::stride]
    height, width = error.shape
    y, x = (np.indices(error[sample].shape, np.float32) * stride + 1 / 2) / max(width, height)
    slopes = [
        cv2.Sobel(both, cv2.CV_32F, *order, ksize=1)[sample] / 2 for order in ((1, 0), (0, 1))
    ]
    terms = np.array([term for slope in slopes for term in (slope * x, slope * y, slope)]).reshape(
        AFFINE_TERMS, -1
    )
    weighted = terms * weight[sample].ravel()
    # A pixel's worth of damping keeps still what the pictures leave open, such as a line's length.
    normal = weighted @ terms.T + np.eye(len(terms)) / TINY
    change = np.linalg.solve(normal, weighted @ error[sample].ravel()).reshape(2, 3)
    nudge = np.eye(3)
    nudge[:2] += change @ scaling(1 / max(width, height), 1 / max(width, height))
    corners = moved(placement.overlap, canvas.onto)
    matrix = placement.matrix @ np.linalg.inv(canvas.onto) @ nudge @ canvas.onto
    correlation = abs(product) / (energies[0] * energies[1]) ** (1 / 2)
    return (
        replace(placement, matrix=matrix),
        correlation,
        float(np.abs(moved(corners, nudge) - corners).max()),
    )


def _is_plausible(placement: Placement) -> bool:
    return placement.is_sound and max(placement.shares) >= LEAST_SHARE


def _are_close(known: Placement, other: Placement) -> bool:
    """Whether they put every corner within one pixel of a tiny view."""
    apart = moved(known.overlap, known.matrix) - moved(known.overlap, other.matrix)
    return bool(np.abs(apart).max() < 1 / TINY)
