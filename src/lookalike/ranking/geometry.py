"""Count the keypoints by which two pictures show the same object, from whatever side."""

import cv2
import numpy as np

from lookalike.arrays import Array, Floats

BY_CHANCE = 5
"""Up to this many points fit one affine map between unrelated pictures."""

_MOST_BITS_APART, _RATIO = 40, 0.9
"""A match differs in at most so many of 128 bits, and is this much nearer than the next best."""
_TURN_BINS = 16
_TOLERANCE = 0.028
"""How far a point may land from its match, as a share of the longer side."""
_MOST_ZOOM, _MOST_STRETCH = 5.0, 2.6
_POINTS_TO_DOUBLE = 3
_FACTOR_POWER = -0.2
"""Fitted on the few-match sets. Anything from -0.1 to -0.4 does about as well."""


def matching_points(ours: Array, theirs: Array) -> int:
    """How many of two pictures' keypoints match under one plausible affine map."""
    if min(len(ours), len(theirs)) <= BY_CHANCE:
        return 0
    bits = [np.ascontiguousarray(keypoints["bits"]) for keypoints in (ours, theirs)]
    apart, partners = cv2.batchDistance(
        bits[0], bits[1], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    best, second = apart.T
    matches = np.flatnonzero((best <= _MOST_BITS_APART) & (best < _RATIO * second))
    matches = matches[best[matches].argsort(kind="stable")]
    ours, theirs = _turning_alike(ours[matches], theirs[partners[matches, 0]])
    source, target = _positions(ours), _positions(theirs)
    # SIFT gives one place twice when it has two directions.
    distinct = np.unique(target.view(np.int64)[:, 0], return_index=True)[1]
    if len(distinct) <= BY_CHANCE:
        return 0
    matrix, inliers = cv2.estimateAffine2D(
        source[distinct], target[distinct], None, cv2.RANSAC, _TOLERANCE, 100, 0.95, 0
    )
    return int(inliers.sum()) if matrix is not None and _is_plausible(matrix[:, :2]) else 0


def distance_factor(points: Array) -> Floats:
    """What the distance between two pictures is multiplied by, given their matching points."""
    beyond_chance = np.maximum(points - BY_CHANCE, 0) / _POINTS_TO_DOUBLE
    return np.asarray((1 + beyond_chance) ** _FACTOR_POWER, np.float32)


def _turning_alike(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """The matches that turn by about the commonest angle."""
    turns = (theirs["angle"] - ours["angle"]) // (256 // _TURN_BINS)
    off = (turns.astype(int) - np.arange(_TURN_BINS)[:, None] + 1) % _TURN_BINS
    is_near = off <= 2
    kept = is_near[is_near.sum(1).argmax()]
    return ours[kept], theirs[kept]


def _positions(keypoints: Array) -> Floats:
    return np.column_stack([keypoints["x"], keypoints["y"]]).astype(np.float32)


def _is_plausible(linear: Array) -> bool:
    """Not mirrored, and neither zoomed nor stretched more than another viewpoint would."""
    area = linear[0, 0] * linear[1, 1] - linear[0, 1] * linear[1, 0]
    is_round = np.square(linear).sum() <= (_MOST_STRETCH + 1 / _MOST_STRETCH) * area
    return bool(_MOST_ZOOM**-2 < area < _MOST_ZOOM**2 and is_round)
