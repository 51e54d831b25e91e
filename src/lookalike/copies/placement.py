"""How one picture lies on another: an affine map, and what follows from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.pictures.picture import Region

Size = tuple[int, int]

MAX_ZOOM = 6.0
"""Beyond this, one preview covers too few pixels of the other to say anything."""

AFFINE_TERMS = 6
UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])


def scaling(across: float, down: float, right: float = 0, lower: float = 0) -> Floats:
    """The 3 x 3 matrix that scales each axis and then shifts."""
    return np.array([[across, 0, right], [0, down, lower], [0, 0, 1]], float)


def moved(points: Floats, matrix: Floats) -> Floats:
    """Points, shaped (n, 2), under a 3 x 3 affine matrix."""
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


@dataclass(frozen=True, eq=False)
class Placement:
    """An affine map from the first picture onto the second.

    Attributes:
        matrix: 3 x 3. Each picture is the unit square, so the map holds at any resolution.
        first: Width and height of the first original.
        second: Those of the second.

    Example:
        >>> left_half = Placement(scaling(2, 1), (400, 300), (100, 150))
        >>> left_half.shares, left_half.zoom
        ((0.5, 1.0), 0.5)
    """

    matrix: Floats
    first: Size
    second: Size

    def reversed(self) -> Placement:
        """The map from the second picture onto the first."""
        return Placement(np.linalg.inv(self.matrix), self.second, self.first)

    @cached_property
    def is_sound(self) -> bool:
        """Whether an edit could give this map, and the two pictures overlap."""
        longest, shortest = _axes(self.matrix)
        is_bounded = MAX_ZOOM**-2 < shortest <= longest < MAX_ZOOM**2
        return is_bounded and math.isfinite(self.matrix.sum()) and min(self.shares) > MAX_ZOOM**-2

    @cached_property
    def overlap(self) -> Floats:
        """The corners of what both show, in the first's unit square; none if they are apart."""
        theirs = moved(UNIT_SQUARE, np.linalg.inv(self.matrix))
        # OpenCV's tolerances are made for pixels, so the squares are enlarged for it.
        polygons = (np.array([UNIT_SQUARE, theirs]) * 256).astype(np.float32)
        area, corners = cv2.intersectConvexConvex(polygons[0], polygons[1])
        return np.asarray(corners.reshape(-1, 2) / 256, float) if area > 0 else np.zeros((0, 2))

    @cached_property
    def shares(self) -> tuple[float, float]:
        """How much of the first's area, and of the second's, both show."""
        area = cv2.contourArea(self.overlap.astype(np.float32)) if len(self.overlap) else 0.0
        return min(1.0, area), min(1.0, area * math.prod(_axes(self.matrix)))

    @cached_property
    def linear(self) -> Floats:
        """The 2 x 2 map from the first's pixels to the second's."""
        return np.asarray(self.matrix[:2, :2] * np.outer(self.second, 1 / np.array(self.first)))

    @property
    def zoom(self) -> float:
        """How many of the second's pixels one of the first's is long."""
        return math.sqrt(math.prod(_axes(self.linear)))

    @property
    def is_mirrored(self) -> bool:
        """Whether one is the other's mirror image."""
        return bool(np.linalg.det(self.matrix) < 0)

    @property
    def turn(self) -> float:
        """Degrees clockwise, from -180 to 180, after any mirroring from left to right."""
        (a, b), (c, d) = self.linear * [-1 if self.is_mirrored else 1, 1]
        return math.degrees(math.atan2(c - b, a + d))

    @property
    def stretch(self) -> float:
        """The most that one direction is lengthened against another; 1 for none."""
        longest, shortest = _axes(self.linear)
        return longest / shortest

    @property
    def shear(self) -> float:
        """How far from square one picture's corners lie in the other. Edits keep one square."""
        cosines = []
        for across, down in (self.linear.T, np.linalg.inv(self.linear).T):
            cosines.append(abs(across @ down) / (math.hypot(*across) * math.hypot(*down)))
        return float(min(cosines))

    @property
    def region(self) -> Region:
        """The box of what both show, in the pixels of the second original."""
        corners = np.rint(moved(self.overlap, self.matrix).clip(0, 1) * self.second).astype(int)
        return Region(*corners.min(0).tolist(), *np.ptp(corners, axis=0).tolist())


def _axes(matrix: Floats) -> tuple[float, float]:
    """The half axes of the ellipse that a unit circle becomes: the singular values."""
    (a, b), (c, d) = matrix[:2, :2].tolist()
    turning, mirroring = math.hypot(a + d, c - b) / 2, math.hypot(a - d, c + b) / 2
    return turning + mirroring, abs(turning - mirroring)
