"""The one small record of an aligned pair from which the model decides."""

import math
from typing import NamedTuple, SupportsFloat

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask
from lookalike.copies.difference import CELL, NOISE, Difference, windows
from lookalike.copies.filters import WINDOW, normalised_detail
from lookalike.copies.overlap import Overlap

QUANTILES = (0.5, 0.9, 0.98)
"""Of the residue: the usual window, a bad one, and nearly the worst."""


class Record(NamedTuple):
    """What is measured of a pair. It is the same whichever picture is the first.

    The residue of a window is the energy of the two pictures' difference there, as a share of their
    own: 0 where they agree and 1 where they are unrelated. Most fields are logarithms.

    Attributes:
        inliers: Keypoints that agree with the placement.
        shown: The greater share of a picture that the other shows too.
        part: The smaller share.
        both_add: Detail outside the overlap, in the picture that has less of it.
        shear: How far the placement is from keeping corners square.
        stretch: How far it is from keeping proportions.
        askew: How far it is from a quarter turn.
        pixels: The size at which they were compared.
        unseen: How many times more pixels the files hold.
        repainted: Whether a transparent picture was laid on the other's ground by guesswork.
        detail: The number of windows with detail.
        plain: The share of windows without.
        softness: How much softer one is.
        sharper_part: How much sharper the crop is than the whole. No edit adds detail.
        mismatch: One less the correlation of their detail, with contrast evened out.
        usual: The median residue.
        bad: The residue of a bad window.
        nearly_worst: That of nearly the worst.
        worst: That of the worst.
        worst_bold: The same, counting only what has much contrast.
        replaced: The most that, in one place, each shows detail which the other lacks.
        drift: How far parts have moved against the placement, as they do between two shots.
        shading: The difference in broad tones.
        colour: The worst difference in colour that no global change explains.
        differing: The share of the detail that differs.
        regions: The number of regions that differ.
        length: The longer side of the largest, as a share of the picture's.
        thickness: Its shorter side.
        inset: How far it lies from the picture's edge.
        one_sided: How much more detail one picture has there, as under a caption.
        boldness: The contrast there, against the strongest elsewhere.
        elsewhere: The worst residue outside the rows, or columns, of the two largest regions.
    """

    inliers: float
    shown: float
    part: float
    both_add: float
    shear: float
    stretch: float
    askew: float
    pixels: float
    unseen: float
    repainted: float
    detail: float
    plain: float
    softness: float
    sharper_part: float
    mismatch: float
    usual: float
    bad: float
    nearly_worst: float
    worst: float
    worst_bold: float
    replaced: float
    drift: float
    shading: float
    colour: float
    differing: float
    regions: float
    length: float
    thickness: float
    inset: float
    one_sided: float
    boldness: float
    elsewhere: float


def record_of(overlap: Overlap, inliers: int) -> Record:
    """Measure an aligned pair.

    Args:
        overlap: The two pictures on each other.
        inliers: How many keypoints agreed with their placement.
    """
    placement, difference = overlap.placement, overlap.difference
    first_share, second_share = placement.shares
    busy = overlap.busy
    residues = np.quantile(overlap.residue[busy], QUANTILES) if busy.any() else np.ones(3)
    values = (
        math.log1p(inliers),
        max(placement.shares),
        math.log(min(placement.shares)),
        _log(min(side.detail_outside for side in overlap.sides)),
        _log(placement.shear),
        _log(math.log(placement.stretch)),
        abs(math.sin(math.radians(2 * placement.turn))) ** (1 / 2),
        math.log(overlap.pixels),
        math.log(max(1, overlap.pixels_in_files / overlap.pixels)),
        float(overlap.is_repainted),
        math.log1p(busy.sum()),
        1 - busy.sum() / max(1, int(difference.inside.sum())),
        abs(difference.softness),
        difference.softness * (second_share - first_share),
        _log(_mismatch(difference)),
        *map(_log, residues),
        _log(overlap.residue.max()),
        _log(overlap.bold_residue.max()),
        _log(_replaced(difference)),
        _log(_drift(difference)),
        _log(np.abs(windows(difference.first - difference.second))[difference.inside].mean()),
        _log(_colour_residue(overlap)),
        *_regions(overlap),
    )
    return Record._make(values)


def _log(value: SupportsFloat) -> float:
    """Below the noise, it no longer matters how small a share is."""
    return math.log(max(0.0, float(value)) + NOISE / 3)


def _mismatch(difference: Difference) -> float:
    ours, theirs = (normalised_detail(255 * x) for x in (difference.first, difference.second))
    apart, first, second = (
        cv2.norm(x, cv2.NORM_L2SQR, difference.mask) for x in (ours - theirs, ours, theirs)
    )
    return (apart + 1) / (first + second + 1)


def _replaced(difference: Difference) -> float:
    """A changed digit removes ink and adds ink. A stamp on plain ground only adds it."""
    apart = difference.details[0] - difference.details[1]
    ours, theirs, residue = difference.energies
    # The part of the difference that each picture's own detail accounts for.
    shares = [np.abs(windows(apart * detail)) for detail in difference.details]
    return float((np.minimum(*shares) / (ours + theirs + residue + WINDOW * NOISE**2)).max())


def _drift(difference: Difference) -> float:
    """The shift, in pixels, that most blocks need along their own edges."""
    ours, theirs = difference.details
    both, apart = (ours + theirs) / 2, ours - theirs
    blocks = (WINDOW, WINDOW)
    shifts, weights = [], []
    for order in ((1, 0), (0, 1)):
        slope = cv2.Sobel(both, cv2.CV_32F, *order, ksize=1) / 2
        pull, energy = (
            cv2.resize(windows(slope * x), blocks, interpolation=cv2.INTER_AREA)
            for x in (apart, slope)
        )
        shifts.append(np.abs(pull) / (energy + NOISE**2 / WINDOW**2))
        weights.append(energy / (energy + NOISE**2) + NOISE**2)
    return float(np.average(shifts, weights=weights))


def _colour_residue(overlap: Overlap) -> float:
    """Fit each picture's colours to the other's, and keep the way that leaves less."""
    worst = []
    is_used = overlap.difference.inside & ~overlap.differing
    if not is_used.any():
        return 1.0
    ours, theirs = (np.ascontiguousarray(colours[is_used].T) for colours in overlap.colours)
    for source, target in ((ours, theirs), (theirs, ours)):
        design = np.vstack([source, np.ptp(source, axis=0), np.ones_like(source[0])], dtype=float)
        chroma = target - target.mean(0)
        mix = np.linalg.solve(design @ design.T + NOISE * np.eye(len(design)), design @ chroma.T)
        worst.append(np.abs(chroma - mix.T @ design).max())
    return float(min(worst))


def _regions(overlap: Overlap) -> tuple[float, ...]:
    """The fields from `differing` on."""
    differing, (ours, theirs, _) = overlap.differing, overlap.difference.energies
    if not differing.any():
        return _log(0), 0, 0, 0, 0, 0, 0, _log(overlap.residue.max())
    _, _, boxes, _ = cv2.connectedComponentsWithStats(_joined(differing))
    boxes = boxes[1:][np.argsort(-boxes[1:, cv2.CC_STAT_AREA])]
    frame = np.array(differing.shape[::-1])
    corner, size = boxes[0, :2] / frame, boxes[0, 2:4] / frame
    strongest = np.maximum(ours, theirs)
    calm = strongest[~differing].max(initial=0)
    return (
        _log((differing & overlap.busy).sum() / max(1, int(overlap.busy.sum()))),
        math.log1p(len(boxes)),
        size.max(),
        size.min(),
        min(*corner, *(1 - corner - size)),
        abs(overlap.added_detail),
        math.log((strongest[differing].max() + NOISE**2) / (calm + NOISE**2)),
        _log(_worst_elsewhere(overlap.residue, boxes[:2])),
    )


def _joined(differing: Mask) -> np.ndarray:
    """Close the gaps between the letters and words of one line."""
    gap = 3 + 2 * (max(differing.shape) // (CELL * WINDOW * 2))
    return cv2.morphologyEx(differing.view(np.uint8), cv2.MORPH_CLOSE, np.ones((gap, gap)))


def _worst_elsewhere(residue: Floats, boxes: np.ndarray) -> float:
    rest = residue.copy()
    for x, y, width, height, _ in boxes:
        if width >= height:
            rest[max(0, y - 1) : y + height + 1] = 0
        else:
            rest[:, max(0, x - 1) : x + width + 1] = 0
    return float(rest.max())
