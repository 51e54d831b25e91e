"""First guesses of how one picture lies on another."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.copies.placement import AFFINE_TERMS, Placement, moved, scaling
from lookalike.copies.thumbnail import TINY, Thumbnail
from lookalike.descriptors.distances import unit
from lookalike.pictures.picture import resized, scaled

MAX_BITS_APART = 30
"""Of 128. Two views of one keypoint seldom differ in more."""
MOST_MATCHES = 64
"""The closest matches are enough to fit six numbers, and their agreement is found pair by pair."""
SLACK = 0.35
"""How far, as a share, one match's zoom and turn may miss another match. It allows a stretch."""
INLIER_DISTANCE = 0.012
"""As a share of the longer side: two and a half pixels where keypoints are sought."""
LEAST_CORRELATION = 0.4
"""Of normalised detail. Below it, a guess is dropped unmeasured."""
LEAST_SEARCHED_CORRELATION = 0.7
"""Of plain greys, at the best of the many positions that sliding and turning try."""
SLIDING_STEPS = 12
"""Sizes from the whole side down to a third. Refining closes the tenth between two of them."""


class Guess(NamedTuple):
    """A placement, and the number of keypoints that agree with it."""

    placement: Placement
    inliers: int = 0


def quick_guesses(first: Thumbnail, second: Thumbnail) -> list[Guess]:
    """From laying frame on frame or drawing on drawing, and from keypoints."""
    return [*_from_boxes(first, second), *_from_keypoints(first, second)]


def upright_guesses(first: Thumbnail, second: Thumbnail) -> list[Guess]:
    """Those of `quick_guesses` that neither mirror nor much turn."""
    unmirrored = (x for x in quick_guesses(first, second) if not x.placement.is_mirrored)
    return [x for x in unmirrored if abs(np.radians(x.placement.turn)) < SLACK / 2]


def searched_guesses(first: Thumbnail, second: Thumbnail) -> list[Guess]:
    """From trying many angles and windows: for pictures with few keypoints, or stretched ones."""
    placements = [*_by_turning(first, second), *_by_sliding(first, second)]
    placements += [placement.reversed() for placement in _by_sliding(second, first)]
    return [Guess(placement) for placement in placements]


def _symmetries() -> Floats:
    """The eight turns and mirror images of the unit square, the identity first."""
    turn, mirror = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]]), scaling(-1, 1, 1)
    turns = [np.linalg.matrix_power(turn, quarters) for quarters in range(4)]
    return np.array([turn @ flip for flip in (np.eye(3), mirror) for turn in turns])


_SYMMETRIES = _symmetries()
_CENTRES = (np.indices((TINY, TINY))[::-1].reshape(2, -1).T + 1 / 2) / TINY
_LANDS_ON = np.array([(moved(_CENTRES, x) * TINY).astype(int) @ [1, TINY] for x in _SYMMETRIES])
"""Where each pixel of a tiny view goes under each symmetry."""


def _from_boxes(first: Thumbnail, second: Thumbnail) -> Iterator[Guess]:
    """The upright way and the best way: a symmetric picture fits several."""
    has_drawing = len(first.boxes) > 1 or len(second.boxes) > 1
    for box in (0, -1) if has_drawing else (0,):
        (ours, our_view), (theirs, their_view) = first.boxes[box], second.boxes[box]
        correlations = np.abs(their_view[_LANDS_ON] @ our_view)
        for way in sorted({0, int(correlations.argmax())}):
            if correlations[way] >= LEAST_CORRELATION:
                matrix = theirs @ _SYMMETRIES[way] @ np.linalg.inv(ours)
                yield Guess(Placement(matrix, first.size, second.size))


def _from_keypoints(first: Thumbnail, second: Thumbnail) -> Iterator[Guess]:
    ours, theirs, count = first.both_ways, second.keypoints, len(first.keypoints)
    if min(count, len(theirs)) < 3:
        return
    our_bits, their_bits = (np.ascontiguousarray(x["bits"]) for x in (ours, theirs))
    apart, partners = cv2.batchDistance(
        our_bits, their_bits, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    # Lowe's ratio test, as a difference: the clearest matches come first.
    doubt = 2 * apart[:, 0] - apart[:, 1]
    for start, flip in ((0, 1), (count, -1)):
        matches = start + np.flatnonzero(apart[start : start + count, 0] <= MAX_BITS_APART)
        matches = matches[doubt[matches].argsort(kind="stable")[:MOST_MATCHES]]
        if len(matches) > 3 and (
            fit := _fit(ours[matches], theirs[partners[matches, 0].astype(int)])
        ):
            matrix = np.linalg.inv(_to_frame(second)) @ fit[0] @ scaling(flip, 1) @ _to_frame(first)
            yield Guess(Placement(matrix, first.size, second.size), fit[1])


def _to_frame(picture: Thumbnail) -> Floats:
    """From the unit square to keypoints' coordinates, in which the longer side is 1."""
    return scaling(*np.array(picture.size) / max(picture.size))


def _fit(ours: Array, theirs: Array) -> tuple[Floats, int] | None:
    """Each match proposes a zoom and a turn. Those that agree with the best one go to RANSAC."""
    source, target = (
        k["x"].astype(np.float32) + 1j * k["y"].astype(np.float32) for k in (ours, theirs)
    )
    turns = (theirs["angle"] - ours["angle"]) * np.float32(2 * np.pi / 256)
    factors = theirs["size"].astype(np.float32) / ours["size"] * np.exp(1j * turns)
    expected = factors[:, None] * (source - source[:, None])
    agrees = np.abs(target - target[:, None] - expected) < INLIER_DISTANCE + SLACK * np.abs(
        expected
    )
    agrees &= np.abs(factors - factors[:, None]) < SLACK * np.abs(factors)
    members = np.flatnonzero(agrees[agrees.sum(1).argmax()])
    # SIFT gives one place twice when it has two directions.
    members = members[np.unique(target[members], return_index=True)[1]]
    if len(members) <= 3:
        return None
    points = [
        z[members].astype(np.complex64).view(np.float32).reshape(-1, 2) for z in (source, target)
    ]
    distance = INLIER_DISTANCE * max(1, float(np.abs(factors[members]).mean()))
    # Any three matches fit an affine map, so a few are held to a similarity.
    estimate = cv2.estimateAffine2D if len(members) > AFFINE_TERMS else cv2.estimateAffinePartial2D
    matrix, inliers = estimate(
        points[0], points[1], ransacReprojThreshold=distance, maxIters=MOST_MATCHES
    )
    if matrix is None or inliers.sum() <= 3:
        return None
    return np.vstack([matrix, [0, 0, 1]]), int(inliers.sum())


def _by_turning(first: Thumbnail, second: Thumbnail) -> Iterator[Placement]:
    """Turn one picture about its middle, pixel for pixel, as editors do."""
    reach, spectra = min(*first.size, *second.size) / 2, []
    for picture in (first, second):
        grey = scaled(picture.grey, 2 * TINY)
        middle = ((grey.shape[1] - 1) / 2, (grey.shape[0] - 1) / 2)
        radius = reach * 2 * TINY / max(picture.size) - 1
        flags = cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
        rings = cv2.warpPolar(grey, (TINY // 2, 180), middle, max(1, radius), flags)
        spectra.append(np.fft.rfft(unit((rings - rings.mean(0)).ravel()).reshape(rings.shape).T))
    ours, theirs = spectra
    correlations = np.fft.irfft([(x * theirs).sum(0) for x in (ours.conj(), ours)])
    if correlations.max() >= LEAST_SEARCHED_CORRELATION:
        mirror, step = divmod(int(correlations.argmax()), 180)
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), -2 * step, 1), [0, 0, 1]])
        centred = [scaling(*x.size, *np.array(x.size) / -2) for x in (first, second)]
        matrix = np.linalg.inv(centred[1]) @ turn @ scaling(1, -1 if mirror else 1) @ centred[0]
        yield Placement(matrix, first.size, second.size)


def _by_sliding(part: Thumbnail, whole: Thumbnail) -> Iterator[Placement]:
    """Slide `part` over `whole`: at every size in its own proportions, at large ones in any."""
    ground, piece = (resized(x.grey, (side, side)) for x, side in ((whole, TINY), (part, 2 * TINY)))
    steps = np.geomspace(TINY, TINY / 3, SLIDING_STEPS)
    proportions = np.array(part.size) / whole.size
    sizes = [*np.outer(steps, proportions / proportions.max())]
    sizes += [size for size in product(steps, steps) if np.prod(size) > TINY**2 * (1 - SLACK) ** 2]
    best, matrix = LEAST_SEARCHED_CORRELATION, None
    for width, height in dict.fromkeys(map(tuple, np.rint(sizes).astype(int).clip(1).tolist())):
        template = resized(piece, (width, height))
        for flip in (1, -1):
            fits = cv2.matchTemplate(ground, template[:, ::flip], cv2.TM_CCOEFF_NORMED)
            _, fit, _, (x, y) = cv2.minMaxLoc(fits)
            # A small template fits somewhere by chance.
            if (fit := fit - 2 / (width * height) ** (1 / 2)) > best:
                best = fit
                matrix = scaling(
                    flip * width / TINY, height / TINY, (x + width * (flip < 0)) / TINY, y / TINY
                )
    if matrix is not None:
        yield Placement(matrix, part.size, whole.size)
