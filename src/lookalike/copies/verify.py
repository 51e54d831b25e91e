"""Is one picture an edited copy of another? Their previews say first, and then the files."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache

import cv2
import numpy as np

from lookalike.copies.changes import Changes, changes_of
from lookalike.copies.exposures import are_two_shots
from lookalike.copies.guesses import quick_guesses, searched_guesses, upright_guesses
from lookalike.copies.model import fitted
from lookalike.copies.origin import traces_of
from lookalike.copies.originals import Original, overlap_of, page_pairs
from lookalike.copies.overlap import Overlap
from lookalike.copies.placement import Placement
from lookalike.copies.previews import Guesser, fits
from lookalike.copies.record import record_of
from lookalike.copies.side import Side
from lookalike.copies.thumbnail import Thumbnail
from lookalike.copies.verdict import GROUP_THRESHOLD, SEARCH_THRESHOLD, WORTH_READING, Verdict
from lookalike.descriptors.ground import TOLERANCE
from lookalike.pictures.facts import Facts

VERSION = 2
"""Raise it when the same pair would get another verdict. Stored ones are then made again."""


class Depth(IntEnum):
    """How hard to try to fit two previews on each other."""

    FOR_A_GROUP = 0
    """As `QUICK`, but two drawings only upright: mirrored or turned, they are never grouped."""
    QUICK = 1
    """By their frames and their keypoints."""
    THOROUGH = 2
    """Also by a search for turns and crops that no keypoints point to."""


def compare_previews(
    first: Thumbnail, second: Thumbnail, depth: Depth = Depth.THOROUGH
) -> Verdict | None:
    """Judge a pair from what the store holds of it.

    Returns:
        The verdict on their best fit, or None if they are not worth reading.
    """
    if first.facts.duration or second.facts.duration:
        return None  # Two films may open alike, and one frame says nothing of the rest.
    guessers: list[Guesser] = [quick_guesses]
    if depth == Depth.THOROUGH:
        guessers.append(searched_guesses)
    elif depth == Depth.FOR_A_GROUP and _is_drawing(first) and _is_drawing(second):
        guessers = [upright_guesses]
    best_score, best = WORTH_READING, None
    for guess in guessers:
        for fit in fits(first, second, guess):
            score = _score(fit.overlap, fit.inliers)
            is_plain = score >= GROUP_THRESHOLD and not fit.overlap.differing.any()
            if is_plain or score > best_score:
                best_score, best = score, fit
            if is_plain:
                break
        if best_score >= SEARCH_THRESHOLD:
            break
    if best is None:
        return None
    overlap, inliers, _ = best
    changes = _changes(overlap, first.transparent or second.transparent, first.facts, second.facts)
    repainted = first.on_ground_of(second) or second.on_ground_of(first)
    ground = repainted.new_ground if repainted else None
    return Verdict(best_score, overlap.placement, changes, inliers, ground)


def compare_many(
    thumbnails: Mapping[int, Thumbnail], pairs: Mapping[tuple[int, int], Depth]
) -> list[Verdict | None]:
    """`compare_previews` of each pair of keys. One that `thumbnails` lacks is no copy."""
    return [
        compare_previews(thumbnails[first], thumbnails[second], depth)
        if {first, second} <= thumbnails.keys()
        else None
        for (first, second), depth in pairs.items()
    ]


def compare_files(first: Original, second: Original, guess: Verdict, trace: bool) -> Verdict:
    """Judge a pair by the files themselves. Call this in a worker process.

    Args:
        first: One file.
        second: The other.
        guess: The verdict on their previews.
        trace: Whether to find out, of a pair that may be grouped, which came first.

    Raises:
        UnreadablePicture: One of them cannot be read.
    """
    first, second = _recent(first), _recent(second)
    damaged = (first.facts.is_damaged, second.facts.is_damaged)
    readings = []
    # A plain ground may be the one that a transparent picture was flattened on, or only a border.
    for ground in dict.fromkeys([guess.ground, None]):
        overlap = overlap_of(first.picture, second.picture, guess.placement, damaged, ground)
        readings.append((_score(overlap, guess.inliers), overlap, ground))
        if readings[-1][0] >= GROUP_THRESHOLD:
            break
    score, overlap, ground = max(readings, key=lambda reading: reading[0])
    is_transparent = first.picture.alpha is not None or second.picture.alpha is not None
    changes = _changes(overlap, is_transparent, first.facts, second.facts)
    if are_two_shots(first.facts, second.facts, changes.grain):
        score = 0.0
    if score >= SEARCH_THRESHOLD and min(first.facts.frames, second.facts.frames) > 1:
        score = score if all(_further_pages_agree(first, second, overlap)) else 0.0
    origin = None
    if trace and score >= GROUP_THRESHOLD:
        ours, theirs = traces_of(first, second, overlap)
        forward, backward = fitted("origin").log_odds(np.array([ours + theirs, theirs + ours]))
        origin = float(forward - backward)
    return Verdict(score, overlap.placement, changes, guess.inliers, ground, True, origin)


def _is_drawing(picture: Thumbnail) -> bool:
    whole = Side(picture.rgb, Placement(np.eye(3), picture.size, picture.size))
    return picture.transparent or (not picture.facts.has_camera_metadata and whole.is_drawing)


def _changes(overlap: Overlap, is_transparent: bool, *facts: Facts) -> Changes:
    """What the files say of themselves settles whether they are drawings."""
    changes = changes_of(overlap)
    is_photograph = any(x.has_camera_metadata for x in facts)
    return changes._replace(is_drawing=is_transparent or (changes.is_drawing and not is_photograph))


def _score(overlap: Overlap, inliers: int) -> float:
    return 1 / (1 + math.exp(-fitted("copy").log_odds(record_of(overlap, inliers))))


def _further_pages_agree(first: Original, second: Original, cover: Overlap) -> Iterator[bool]:
    yield first.facts.frames == second.facts.frames
    for ours, theirs in page_pairs(first, second):
        placement = replace(cover.placement, first=ours.size, second=theirs.size)
        overlap = overlap_of(ours, theirs, placement)
        canvas = overlap.canvas
        # A blank page holds nothing that the model could be sure of.
        is_same = cv2.norm(canvas.first, canvas.second, cv2.NORM_INF, canvas.mask) <= TOLERANCE
        differs_more = overlap.differing.any() and not cover.differing.any()
        yield is_same or (not differs_more and _score(overlap, 0) >= SEARCH_THRESHOLD)


@lru_cache(maxsize=3)
def _recent(original: Original) -> Original:
    """An equal one that is already decoded: many files are compared with one in turn."""
    return original
