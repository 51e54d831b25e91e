"""What is left of the difference between two aligned pictures, once a global edit is fitted.

An edit treats all of a picture alike: it mixes the colours, bends the tones, and blurs or sharpens.
Each of those is a term of one least-squares fit. Anything that was redrawn leaves a residue.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.copies.alignment import SAMPLE
from lookalike.copies.canvas import Canvas
from lookalike.copies.filters import WINDOW, local_mean, smoothed

CELL = WINDOW // 2
"""Pixels between the middles of two windows, which thus overlap by half."""
NOISE = 0.015
"""What compression alone leaves in a flat window, as a share of the picture's contrast."""


@dataclass(frozen=True, eq=False)
class Difference:
    """Two pictures in grey, one of them edited to be as like the other as a global edit can.

    Attributes:
        first: The first picture, with the contrast of the pair as its unit.
        second: The second.
        mask: 1 where both have pixels.
        softness: The logarithm of how much softer the second was; negative if the first was.
    """

    first: Floats
    second: Floats
    mask: Pixels
    softness: float

    @cached_property
    def details(self) -> tuple[Floats, Floats]:
        """Each picture's detail, in which nothing outside the mask has a part."""
        mask = self.mask.astype(np.float32)
        weight = mask / np.maximum(local_mean(mask), 1 / WINDOW**2)
        ours, theirs = self.first * mask, self.second * mask
        return ours - local_mean(ours) * weight, theirs - local_mean(theirs) * weight

    @cached_property
    def energies(self) -> tuple[Floats, Floats, Floats]:
        """For each window, the energy of the first's detail, the second's, and their difference."""
        ours, theirs = self.details
        first, second, apart = (windows(x * x).clip(0) for x in (ours, theirs, ours - theirs))
        return first, second, apart

    @cached_property
    def inside(self) -> Mask:
        """The windows that lie mostly in the overlap."""
        return np.asarray(windows(self.mask.astype(np.float32)) > 1 / 2)


def windows(values: Floats) -> Floats:
    """The mean of `values` over each window."""
    height, width = (side // CELL for side in values.shape[:2])
    cells = cv2.resize(
        values[: height * CELL, : width * CELL], (width, height), interpolation=cv2.INTER_AREA
    )
    return np.asarray(cv2.blur(cells, (2, 2))[1:, 1:])


def difference(canvas: Canvas) -> Difference:
    """Fit the edit either way round, since either picture may be the edited one."""
    stride = 1 + int((canvas.mask.size / SAMPLE) ** (1 / 2))
    sample = np.flatnonzero(canvas.mask)[:: stride**2 + 1]
    terms = [_terms(rgb) for rgb in (canvas.first, canvas.second)]
    ours, theirs = (np.array([term.ravel()[sample] for term in each]) for each in terms)
    forward, backward = _robust_fit(ours, theirs[0]), _robust_fit(theirs, ours[0])
    source = int(backward[1] < forward[1])
    *mix, offset = (backward if source else forward)[0]
    target = terms[1 - source][0]
    edited = np.full_like(target, offset)
    for factor, term in zip(mix, terms[source], strict=True):
        cv2.scaleAdd(term, float(factor), edited, edited)
    low, high, _, _ = cv2.minMaxLoc(target, canvas.mask)
    # Rounding to whole levels is noise too, and it does not fade with the contrast.
    contrast = np.float32(high - low + 1 / NOISE / 2)
    first, second = (target, edited) if source else (edited, target)
    kept = _sharpness(edited, canvas.mask) / _sharpness(terms[source][0], canvas.mask)
    softness = float(np.log(kept)) * (1 if source else -1)
    return Difference(first / contrast, second / contrast, canvas.mask, softness)


def _sharpness(grey: Floats, mask: Pixels) -> float:
    """The finest detail as a share of all detail, which no change of tone alters."""
    fine, detail = grey - smoothed(grey), grey - local_mean(grey)
    return (cv2.norm(fine, cv2.NORM_L2, mask) + 1) / (cv2.norm(detail, cv2.NORM_L2, mask) + WINDOW)


def _terms(rgb: Pixels) -> list[Floats]:
    """The grey first; then its square, three measures of colour, and ever wider blurs."""
    red, green, blue = cv2.split(smoothed(rgb))
    grey = smoothed(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
    saturation = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    terms = [grey, grey * grey / 255, red - green, blue - green, saturation]
    width, blurred = 3, grey
    while width <= max(WINDOW, grey.size ** (1 / 2) / WINDOW / 2):
        blurred = np.asarray(cv2.blur(blurred, (width, width)))
        terms.append(blurred - grey)
        width = 2 * width - 1
    return list(map(np.asarray, terms))


def _robust_fit(terms: Floats, target: Floats) -> tuple[Floats, float]:
    """The factors and then the offset; and how badly they fit, against the target's own spread."""
    design = np.vstack([terms, np.ones_like(target)]).astype(float)
    spread = target.std() + 1
    weights = np.ones(len(target))
    for _ in range(3):
        weighted = design * weights
        # The ridge stops faint colour noise from being raised into a picture.
        ridge = (
            np.diag([0, *[weights.sum() * NOISE] * (len(terms) - 1), 0])
            + np.eye(len(design)) * NOISE
        )
        mix = np.linalg.solve(weighted @ design.T + ridge, weighted @ target)
        errors = np.abs(target - mix @ design)
        weights = 1 / (1 + (errors / (2 * errors.mean() + 1)) ** 2) ** 2
    return mix, float(np.sqrt(errors / spread).mean())
