"""What was decided about a pair, and the thresholds that it is held to."""

import json
from statistics import mean
from typing import NamedTuple

import numpy as np

from lookalike.copies.changes import Changes
from lookalike.copies.flattening import Colour
from lookalike.copies.placement import Placement
from lookalike.copies.side import NEARLY_ALL

WORTH_READING = 0.05
"""The score of two previews from which the files themselves are compared."""
SEARCH_THRESHOLD = 0.5
"""The score from which a search says `copy`."""
GROUP_THRESHOLD = 0.9
"""The score from which two files are grouped, where people will delete one."""
LEAST_TURN = 1.5
"""Degrees. Less is the error of the alignment."""
VISIBLE = 0.1
"""The change of hue or tone that is an edit. Heavy compression stays below it."""
FLAT = 0.5
"""A picture of which this share has even colour is a drawing."""


class Verdict(NamedTuple):
    """The outcome of comparing two pictures.

    Attributes:
        score: From 0 to 1, how sure the model is that one is a copy of the other.
        placement: How the first lies on the second.
        changes: How the second differs from the first.
        inliers: How many keypoints agree with the placement.
        ground: The colour that a transparent one was flattened on, if not the usual one.
        is_confirmed: Whether the files were compared, and not only their previews.
        origin: The log odds that the first came first, by its detail. None if not measured.
    """

    score: float
    placement: Placement
    changes: Changes
    inliers: int = 0
    ground: Colour | None = None
    is_confirmed: bool = False
    origin: float | None = None

    def reversed(self) -> "Verdict":
        """With the two pictures swapped."""
        return self._replace(
            placement=self.placement.reversed(),
            changes=self.changes.reversed(),
            origin=self.origin and -self.origin,
        )

    @property
    def is_upright(self) -> bool:
        """Whether neither is mirrored or turned against the other."""
        return not self.placement.is_mirrored and abs(self.placement.turn) < LEAST_TURN

    @property
    def is_stretched(self) -> bool:
        """Whether the proportions differ."""
        return self.placement.stretch * NEARLY_ALL > 1

    @property
    def is_recoloured(self) -> bool:
        """Whether colour, brightness or contrast was changed."""
        return max(self.changes.hue, self.changes.tone) > VISIBLE

    @property
    def is_drawing(self) -> bool:
        """Whether what both show is a figure on a plain ground, or is mostly flat colour."""
        return all(self.changes.is_on_ground) or self.changes.flat_share > FLAT

    @property
    def is_another_sign(self) -> bool:
        """Whether it is a drawing that was mirrored, turned or recoloured, as arrows are."""
        return self.is_drawing and (self.is_recoloured or not self.is_upright)

    @property
    def closeness(self) -> float:
        """From 0 to 1, for ranking copies: upright ones come first, and mirrored ones last."""
        likeness = mean([self.score, 1 - self.changes.error, min(self.placement.shares)])
        return (self.is_upright + (not self.placement.is_mirrored) + likeness) / 3

    def as_text(self) -> str:
        """For the store. `from_text` reads it."""
        placement = [self.placement.matrix.tolist(), self.placement.first, self.placement.second]
        return json.dumps([self.score, placement, *self[2:]])

    @staticmethod
    def from_text(text: str) -> "Verdict":
        """Read what `as_text` wrote."""
        score, (matrix, first, second), changes, inliers, ground, *rest = json.loads(text)
        placement = Placement(np.array(matrix), tuple(first), tuple(second))
        changes = Changes._make(tuple(x) if isinstance(x, list) else x for x in changes)
        return Verdict(score, placement, changes, inliers, ground and tuple(ground), *rest)
