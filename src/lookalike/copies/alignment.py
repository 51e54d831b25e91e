"""Guess how one picture lies on another. A guess is a 3 x 3 matrix between their frames."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.copies.prints import GLANCE, Print
from lookalike.descriptors.distances import unit
from lookalike.pictures.picture import resized, scaled

_MAX_BITS_APART, _RATIO, _MOST_MATCHES = 30, 0.9, 64
_LEAST_INLIERS = 3
_LEAST_GLANCE = 0.6
_SLIDING_SIDE, _LEAST_SLIDING = 64, 0.6
_ANGLES, _LEAST_TURNING = 180, 0.85
_MAX_ZOOM = 5.0


class Guess(NamedTuple):
    matrix: Floats
    inliers: int


def guesses(first: Print, second: Print, thorough: bool) -> Iterator[Guess]:
    """From keypoints where they agree, then from laying one picture or drawing on the other."""
    yield from _from_keypoints(first, second)
    yield from _from_boxes(first, second)
    if thorough:
        yield from _from_turning(first, second)
        yield from _from_sliding(first, second)
        yield from (Guess(np.linalg.inv(g.matrix), 0) for g in _from_sliding(second, first))


def _from_keypoints(first: Print, second: Print) -> list[Guess]:
    ours, theirs = first.both_ways, second.keypoints
    if min(len(first.keypoints), len(theirs)) < _LEAST_INLIERS:
        return []
    bits = [np.ascontiguousarray(keypoints["bits"]) for keypoints in (ours, theirs)]
    apart, partners = cv2.batchDistance(
        bits[0], bits[1], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    good = (apart[:, 0] <= _MAX_BITS_APART) & (apart[:, 0] <= _RATIO * apart[:, 1] + 1)
    is_mirrored = np.arange(len(ours)) >= len(first.keypoints)
    found = []
    for mirror in (False, True):
        matches = np.flatnonzero(good & (is_mirrored == mirror))
        matches = matches[apart[matches, 0].argsort(kind="stable")[:_MOST_MATCHES]]
        if len(matches) >= _LEAST_INLIERS and (
            guess := _fit(ours[matches], theirs[partners[matches, 0]])
        ):
            found.append(guess._replace(matrix=guess.matrix @ np.diag([-1 if mirror else 1, 1, 1])))
    return sorted(found, key=lambda guess: -guess.inliers)


def _fit(ours: Array, theirs: Array) -> Guess | None:
    """Each match proposes a zoom and a turn. The one that most others agree with seeds RANSAC."""
    source, target = (
        k["x"].astype(np.float32) + 1j * k["y"].astype(np.float32) for k in (ours, theirs)
    )
    turn = (theirs["angle"] - ours["angle"]) * np.float32(2 * np.pi / 256)
    factors = theirs["size"].astype(np.float32) / ours["size"] * np.exp(1j * turn)
    expected = factors[:, None] * (source - source[:, None])
    agrees = np.abs(target - target[:, None] - expected) < 0.02 + 0.2 * np.abs(expected)
    agrees &= np.abs(factors / factors[:, None] - 1) < 0.4
    members = np.flatnonzero(agrees[agrees.sum(1).argmax()])
    # SIFT gives one place twice when it has two directions.
    members = members[np.unique(target[members], return_index=True)[1]]
    if len(members) < _LEAST_INLIERS:
        return None
    points = [
        z[members].astype(np.complex64).view(np.float32).reshape(-1, 2) for z in (source, target)
    ]
    zoom = float(np.abs(factors[members]).mean())
    matrix, inliers = cv2.estimateAffinePartial2D(
        points[0], points[1], ransacReprojThreshold=0.008 * max(1, zoom)
    )
    if matrix is None or inliers.sum() < _LEAST_INLIERS:
        return None
    guess = Guess(np.vstack([matrix, [0, 0, 1]]).astype(float), int(inliers.sum()))
    return guess if is_sound(guess.matrix) else None


def is_sound(matrix: Floats) -> bool:
    return bool(np.isfinite(matrix).all()) and 1 / _MAX_ZOOM < zoom_of(matrix) < _MAX_ZOOM


def zoom_of(matrix: Floats) -> float:
    return float(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]) ** 0.5)


def _eight_ways() -> list[Floats]:
    """The turns and mirror images of the unit square, the identity first."""
    turn, mirror = (
        np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1.0]]),
        np.array([[-1, 0, 1], [0, 1, 0], [0, 0, 1.0]]),
    )
    return [
        np.linalg.matrix_power(turn, n) @ flip for flip in (np.eye(3), mirror) for n in range(4)
    ]


_WAYS = np.array(_eight_ways())
_CENTRES = np.vstack(
    [(np.indices((GLANCE, GLANCE))[::-1].reshape(2, -1) + 0.5) / GLANCE, np.ones(GLANCE**2)]
)
_LANDS_ON = np.array([1, GLANCE]) @ (_WAYS[:, :2] @ _CENTRES * GLANCE).astype(int)
"""(8, pixels): where each pixel of a glance goes under each way."""


def _from_boxes(first: Print, second: Print) -> Iterator[Guess]:
    boxes = [(first.whole, second.whole), (first.drawing, second.drawing)]
    for (ours, theirs), own, other in zip(
        dict.fromkeys(boxes), first.glances, second.glances, strict=False
    ):
        likeness = np.abs(other[_LANDS_ON] @ own) - 0.02 * (np.arange(8) > 0)
        if likeness.max() >= _LEAST_GLANCE:
            way = _WAYS[likeness.argmax()]
            matrix = _onto(second, theirs) @ way @ np.linalg.inv(_onto(first, ours))
            widths = np.hypot(*matrix[:2, :2])
            # A whole picture may be squeezed; a drawing of other proportions is another drawing.
            if (
                ours == first.whole and theirs == second.whole
            ) or widths.max() < 1.06 * widths.min():
                yield Guess(matrix, 0)


def _onto(picture: Print, box: tuple[int, int, int, int]) -> Floats:
    """From the unit square onto a box of preview pixels, in the picture's frame."""
    across, down = picture.extent / picture.grey.shape[::-1]
    x, y, width, height = box
    return np.array([[width * across, 0, x * across], [0, height * down, y * down], [0, 0, 1]])


def _from_turning(first: Print, second: Print) -> Iterator[Guess]:
    """Turn one picture about its middle, pixel for pixel: for odd angles without keypoints."""
    reach = min(*first.size, *second.size) / 2
    spectra = []
    for picture in (first, second):
        grey = scaled(picture.grey, _SLIDING_SIDE)
        middle = ((grey.shape[1] - 1) / 2, (grey.shape[0] - 1) / 2)
        radius = 0.95 * reach * _SLIDING_SIDE / max(picture.size)
        flags = cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
        circles = cv2.warpPolar(grey, (16, _ANGLES), middle, radius, flags)
        spectra.append(np.fft.rfft(unit((circles - circles.mean(0)).ravel()).reshape(-1, 16).T))
    ours, theirs = spectra
    likeness = np.fft.irfft([(x * theirs).sum(0) for x in (ours.conj(), ours)])
    if likeness.max() >= _LEAST_TURNING:
        mirror, step = divmod(int(likeness.argmax()), _ANGLES)
        turn = np.exp(2j * np.pi * step / _ANGLES) * max(first.size) / max(second.size)
        linear = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]]) * [1, 1 - 2 * mirror]
        shift = (second.extent - linear @ first.extent) / 2
        if is_sound(matrix := np.vstack([np.column_stack([linear, shift]), [0, 0, 1]])):
            yield Guess(matrix, 0)


def _from_sliding(part: Print, whole: Print) -> Iterator[Guess]:
    """Slide one picture over the other at many sizes: for upright crops without keypoints."""
    ground = scaled(whole.grey, _SLIDING_SIDE)
    piece = scaled(part.grey, _SLIDING_SIDE)
    longest = _SLIDING_SIDE * float((whole.extent / part.extent).min())
    best, found = _LEAST_SLIDING, None
    for side in np.geomspace(longest, longest / 3, 14):
        size = np.minimum(np.rint(part.extent * side).astype(int), ground.shape[::-1])
        if size.min() < 8:
            break
        template = resized(piece, (size[0], size[1]))
        if template.min() == template.max():
            break
        _, score, _, (x, y) = cv2.minMaxLoc(
            cv2.matchTemplate(ground, template, cv2.TM_CCOEFF_NORMED)
        )
        # A small template fits somewhere by chance.
        if (score := score - 1.5 / size.prod() ** 0.5) > best:
            centre = (np.array([x, y]) + size / 2) * whole.extent / ground.shape[::-1]
            best, found = score, (side / _SLIDING_SIDE, centre)
    if found:
        zoom, centre = found
        right, down = centre - zoom * part.extent / 2
        yield Guess(np.array([[zoom, 0, right], [0, zoom, down], [0, 0, 1]]), 0)
