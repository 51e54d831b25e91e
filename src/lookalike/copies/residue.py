"""What is left of one picture's difference from another, once a global edit has been fitted.

An edit treats all of a picture alike: it mixes the colours, bends the tones, blurs or sharpens, and
shifts. Each of those is a term of one least-squares fit. A drawing that was redrawn leaves a rest.
"""

from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Rows
from lookalike.copies.overlay import Overlay

_STEP = 2
_OUTLIER = 12.0


class Residue(NamedTuple):
    """Attributes:
    shift: How far edges typically stray, in pixels of the canvas.
    peak: The largest difference, as a share of the contrast. Faint pictures count as half
        strong, since compression and thin lines leave a rest that does not fade with them.
    """

    shift: float
    peak: float


def residue(coloured: Overlay, area: Mask, blur: float) -> Residue:
    """Within `area`. Either picture may be the edited one, so the better way round counts."""
    first, second = (
        np.asarray(cv2.GaussianBlur(rgb, (0, 0), np.hypot(1, max(0, sign * blur))), np.float32)
        for rgb, sign in ((coloured.first, 1), (coloured.second, -1))
    )
    top, left = np.array(np.unravel_index(area.argmax(), area.shape)) % _STEP
    rows, columns = np.nonzero(area[top::_STEP, left::_STEP])
    where = top + _STEP * rows, left + _STEP * columns
    ours, theirs = _terms(first, where), _terms(second, where)
    return min(_unexplained(ours, theirs), _unexplained(theirs, ours), key=np.prod)


def _terms(rgb: Floats, where: tuple[Rows, ...]) -> Floats:
    """(terms, pixels). The first three are the grey and its slopes."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) - np.float32(128)
    slopes = [cv2.Sobel(grey, cv2.CV_32F, *order, scale=1 / 8)[where] for order in ((1, 0), (0, 1))]
    blurred = [cv2.GaussianBlur(grey, (0, 0), sigma)[where] for sigma in (1, 2)]
    warps = [slope * position / 100 for slope in slopes for position in where]
    tone, (red, _, blue) = grey[where], rgb[where].T
    return np.array([tone, *slopes, *warps, *blurred, red, blue, tone**2 / 128, np.ones(len(tone))])


def _unexplained(terms: Floats, target: Floats) -> Residue:
    grey, steepness = target[0], target[1] ** 2 + target[2] ** 2
    rest = np.zeros_like(grey)
    for _ in range(2):
        weighted = terms / (1 + (rest / _OUTLIER) ** 2) ** 2
        mix = np.linalg.lstsq(weighted @ terms.T, weighted @ grey, rcond=1e-10)[0]
        rest = grey - mix @ terms
    shift = (rest**2 @ steepness / (steepness @ steepness + 1e-6)) ** 0.5
    return Residue(float(shift), float(np.abs(rest).max() / ((np.ptp(grey) + 255) / 2)))
