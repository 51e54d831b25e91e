"""How the second picture of an aligned pair differs from the first, as people would say it."""

from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask
from lookalike.copies.difference import NOISE
from lookalike.copies.filters import WINDOW
from lookalike.copies.overlap import Overlap


class Changes(NamedTuple):
    """What was measured of an edit. Pairs of values are for the first picture and the second.

    Attributes:
        softness: The logarithm of how much softer the second is; negative if the first is.
        overlay: 0 if they agree everywhere. Else up to 1 if it is the second that has something
            drawn on it, and down to -1 if it is the first.
        hue: The change of colour, from 0 to about 1.
        tone: The change of brightness or contrast, from 0 to 1.
        saturation: How strong each one's strongest colours are, from 0 to 1.
        detail_outside: The share of each one's edges that the other does not show.
        is_frame: Whether each only adds a border or a screen around the other.
        is_on_ground: Whether each is a whole figure on a plain ground.
        is_drawing: Whether what both show is a drawing, and no photograph.
        grain: The correlation of their faintest detail.
        error: How far apart their pixels are without any edit, from 0 to 1.
    """

    softness: float
    overlay: float
    hue: float
    tone: float
    saturation: tuple[float, float]
    detail_outside: tuple[float, float]
    is_frame: tuple[bool, bool]
    is_on_ground: tuple[bool, bool]
    is_drawing: bool
    grain: float
    error: float

    def reversed(self) -> Changes:
        """How the first differs from the second."""
        swapped = Changes._make(x[::-1] if isinstance(x, tuple) else x for x in self)
        return swapped._replace(softness=-self.softness, overlay=-self.overlay)


def changes_of(overlap: Overlap) -> Changes:
    """Measure the edit between two aligned pictures."""
    first, second = overlap.sides
    is_used = overlap.difference.inside & ~overlap.differing
    is_used = is_used if is_used.any() else np.ones_like(is_used)
    channels = np.array([cv2.split(colours) for colours in overlap.colours])
    greys = channels.mean(1)
    chromas = channels - greys[:, None]
    saturations = np.abs(chromas).max(1) * is_used
    canvas = overlap.canvas
    apart = cv2.norm(canvas.first, canvas.second, cv2.NORM_L2, canvas.mask)
    return Changes(
        overlap.difference.softness,
        overlap.added_detail,
        max(*(_beyond(chromas[:, x], is_used) for x in range(3)), _gain(saturations)),
        max(_beyond(greys, is_used), _shift(greys[:, is_used])),
        (_over_an_area(saturations[0]), _over_an_area(saturations[1])),
        (first.detail_outside, second.detail_outside),
        (first.is_frame, second.is_frame),
        (first.is_on_ground, second.is_on_ground),
        first.is_drawing and second.is_drawing,
        overlap.grain,
        apart / (3 * max(1, cv2.countNonZero(canvas.mask))) ** (1 / 2) / 255,
    )


def _over_an_area(values: Floats) -> float:
    """The greatest value that holds over several windows, as the ringing at an edge does not."""
    return float(cv2.erode(values, np.ones((3, 3))).max())


def _beyond(both: Floats, is_used: Mask) -> float:
    """How far each has left the range that the other has nearby. A blur stays within it."""
    reach = np.ones((3 + 2 * (max(is_used.shape) // WINDOW**2),) * 2)
    is_clear = cv2.erode(is_used.view(np.uint8), reach)
    ways = [
        np.maximum(own - cv2.dilate(other, reach), cv2.erode(other, reach) - own) * is_clear
        for own, other in (both, both[::-1])
    ]
    return max(0.0, min(float(way.max()) for way in ways))


def _gain(both: Floats) -> float:
    """How much the sum has changed. Unlike any one window's value, it outlasts a blur."""
    ours, theirs = both.mean((1, 2))
    return float(abs(ours - theirs) / (ours + theirs + 2 * NOISE))


def _shift(both: Floats) -> float:
    """How far the mean has moved against the spread, which shows a change of thin lines too."""
    means = both.mean(1, keepdims=True)
    return float(np.ptp(means) / (np.abs(both - means).mean(1).sum() + NOISE))
