"""What was decided about a pair, and the thresholds that it is held to."""

import json
from statistics import mean
from typing import NamedTuple

import numpy as np

from lookalike.copies.changes import Changes
from lookalike.copies.flattening import Colour
from lookalike.copies.placement import Placement

WORTH_READING = 0.05
"""The score of two previews from which the files themselves are compared."""
SEARCH_THRESHOLD = 0.5
"""The score from which a search says `copy`."""
GROUP_THRESHOLD = 0.9
"""The score from which two files are grouped, where people will delete one."""
WHOLE = 0.985
"""A picture that shows this share of another has its frame, as far as alignment can tell."""
LEAST_TURN = 1.5
"""Degrees. Less is the error of the alignment."""
VISIBLE = 0.1
"""The change of hue or tone that is an edit. Heavy compression stays below it."""
HALF_ALIKE = VISIBLE / 4
"""The error of a usual copy. Errors are small, so copies are ranked by their ratio to this."""
ONE_SIDED = 0.2
"""How much more detail one picture must have, where they differ, to be the one with a caption."""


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

    def reversed(self) -> Verdict:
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
        return self.placement.stretch * WHOLE**2 > 1

    @property
    def is_recoloured(self) -> bool:
        """Whether colour, brightness or contrast was changed."""
        return max(self.changes.hue, self.changes.tone) > VISIBLE

    @property
    def captioned(self) -> int:
        """1 if the second has a caption or overlay, -1 if the first has, 0 if that is not clear."""
        return (self.changes.overlay > ONE_SIDED) - (self.changes.overlay < -ONE_SIDED)

    @property
    def is_another_sign(self) -> bool:
        """Whether it is a drawing that was mirrored, turned or recoloured, as arrows are."""
        return self.changes.is_drawing and (self.is_recoloured or not self.is_upright)

    @property
    def closeness(self) -> float:
        """From 0 to 1, for ranking copies: upright ones come first, and mirrored ones last."""
        # A smaller copy is compared at its own size, where less of a difference shows.
        error = self.changes.error / min(1, self.placement.zoom)
        agreement = HALF_ALIKE / (HALF_ALIKE + error)
        likeness = mean([self.score, agreement, min(self.placement.shares)])
        return (self.is_upright + (not self.placement.is_mirrored) + likeness) / 3

    def as_text(self) -> str:
        """For the store. `from_text` reads it."""
        placement = [self.placement.matrix.tolist(), self.placement.first, self.placement.second]
        return json.dumps([self.score, placement, *self[2:]])

    @staticmethod
    def from_text(text: str) -> Verdict:
        """Read what `as_text` wrote."""
        score, (matrix, first, second), changes, inliers, ground, *rest = json.loads(text)
        placement = Placement(np.array(matrix), tuple(first), tuple(second))
        changes = Changes._make(tuple(x) if isinstance(x, list) else x for x in changes)
        return Verdict(score, placement, changes, inliers, ground and tuple(ground), *rest)
