"""Lay two stored previews on each other, in every way that they fit."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lookalike.copies.alignment import ALIGNED_CORRELATION, aligned, refined
from lookalike.copies.flattening import Colour
from lookalike.copies.guesses import Guess
from lookalike.copies.overlap import Overlap
from lookalike.copies.thumbnail import Thumbnail

Guesser = Callable[[Thumbnail, Thumbnail], list[Guess]]


class Fit(NamedTuple):
    """One way in which two previews lie on each other.

    Attributes:
        overlap: The two, aligned.
        inliers: How many keypoints agree.
        ground: The colour that a transparent one was laid on, if not the usual one.
    """

    overlap: Overlap
    inliers: int
    ground: Colour | None


def fits(first: Thumbnail, second: Thumbnail, guess: Guesser) -> Iterator[Fit]:
    """The fits that `guess` leads to, upright ones first. Each is computed when it is asked for."""
    damaged = (first.facts.is_damaged, second.facts.is_damaged)
    repainted = [(first.on_ground_of(second), second), (first, second.on_ground_of(first))]
    for ours, theirs in [*repainted, (first, second)]:
        if ours is None or theirs is None:
            continue
        ground = ours.new_ground or theirs.new_ground
        for rough in aligned(ours, theirs, guess(ours, theirs)):
            placement, correlation = refined(
                ours.grey, theirs.grey, rough.placement, ours.grey.size
            )
            if correlation >= ALIGNED_CORRELATION:
                overlap = Overlap(ours.rgb, theirs.rgb, placement, damaged, ground is not None)
                yield Fit(overlap, rough.inliers, ground)
