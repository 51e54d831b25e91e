"""Refuse matches that two different pictures could reach by chance.

Edges that roughly agree are enough for two photographs in one frame. They also agree for another
print of a logo, another chessboard, or the next frame of a cartoon. So the simpler a picture is,
and the more of it that has to be explained away, the more exactly the rest must match.
"""

from functools import cached_property

import cv2
import numpy as np

from lookalike.copies.comparison import Cells
from lookalike.copies.match import Match
from lookalike.copies.overlay import Overlay, coloured
from lookalike.copies.residue import Residue, residue
from lookalike.copies.verdict import Verdict
from lookalike.descriptors.figure import rim
from lookalike.pictures.picture import scaled

_SMALL_PART, _SAME_FRAME, _CONTAINED = 0.25, 0.9, 0.97
_GRAPHIC, _SILHOUETTE = 0.7, 0.9
_SILHOUETTE_SHIFT = 0.18
_EXACT_PEAK, _ASKEW_PEAK, _PHOTO_PEAK = 0.08, 0.11, 0.2
"""What may be left unexplained. Turning by an odd angle roughens every edge."""
_LEAST_PIXELS, _LEAST_CELLS, _LEAST_STROKE_EDGES = 100, 16, 22


def may_be_coincidence(match: Match, pair: Overlay, cells: Cells, verdict: Verdict) -> bool:
    shared = _Shared(match, pair, cells, verdict)
    if shared.inside.sum() < _LEAST_PIXELS:
        return True
    is_excused = (verdict.area != cells.inside).any()
    if is_excused and (shared.is_graphic or verdict.is_sparse) and not shared.differs_by_writing():
        return True
    if min(match.shares) <= _SAME_FRAME or match.is_stretched:
        return _may_share_a_part(match, shared, verdict)
    if shared.two_tones > _SILHOUETTE and shared.residue.shift > _SILHOUETTE_SHIFT:
        return True
    return verdict.overlaid and shared.is_graphic and shared.is_recoloured()


def _may_share_a_part(match: Match, shared: "_Shared", verdict: Verdict) -> bool:
    """For two pictures in different frames."""
    held = match if match.shares[0] > match.shares[1] else match.reversed()
    is_contained, is_askew = held.shares[0] > _CONTAINED, _is_askew(match)
    is_motif = shared.is_graphic or _is_emblem(held) or shared.repeats
    if not is_motif and not verdict.is_sparse:
        return (verdict.overlaid or not is_contained) and shared.residue.peak > _PHOTO_PEAK
    if shared.residue.peak > (_ASKEW_PEAK if is_askew else _EXACT_PEAK):
        return True
    is_scrap = shared.busy_cells < _LEAST_CELLS * (2 if min(match.shares) < _SMALL_PART else 1)
    if shared.is_graphic and (is_scrap or shared.repeats) and not held.second_is_framed:
        return True
    # Cropping and pasting leave one picture within the other. Only turning loses corners of both.
    return is_motif and (shared.is_recoloured() or not (is_contained or is_askew))


class _Shared:
    """The part of two aligned pictures that had to agree."""

    def __init__(self, match: Match, pair: Overlay, cells: Cells, verdict: Verdict) -> None:
        self._match, self._pair = match, pair
        area, size = verdict.area.view(np.uint8), pair.mask.shape[::-1]
        self._area = cv2.resize(area, size, interpolation=cv2.INTER_NEAREST)
        self.inside = cv2.erode(self._area & pair.mask, np.ones((9, 9)), borderValue=0) > 0
        self.busy_cells = int((cells.busy & verdict.area).sum())
        self._is_mostly_busy = self.busy_cells > 0.6 * verdict.area.sum()

    @cached_property
    def two_tones(self) -> float:
        """The share of the pixels that have about the lightest or the darkest tone."""
        greys = (grey[self.inside] for grey in (self._pair.first, self._pair.second))
        return float(max(np.mean(abs(2 * x - x.min() - x.max()) > 0.7 * np.ptp(x)) for x in greys))

    @property
    def is_graphic(self) -> bool:
        return self.two_tones > _GRAPHIC

    @cached_property
    def residue(self) -> Residue:
        return residue(self._coloured, self.inside, self._match.blur)

    @cached_property
    def repeats(self) -> bool:
        """Whether the middle fits about as well somewhere else."""
        grey = scaled(self._pair.first, 64, least=8)
        top, left = np.array(grey.shape) // 4
        fits = cv2.matchTemplate(grey, grey[top:-top, left:-left], cv2.TM_CCOEFF_NORMED) > 0.8
        return self._is_mostly_busy and cv2.connectedComponents(fits.view(np.uint8))[0] > 3

    def is_recoloured(self) -> bool:
        """Smoothed, since scaling and JPEG smear colours along edges."""
        first, second = (
            cv2.cvtColor(cv2.GaussianBlur(rgb / 255, (0, 0), 2), cv2.COLOR_RGB2Lab)[self.inside]
            for rgb in (self._coloured.first, self._coloured.second)
        )
        return bool(np.percentile(np.linalg.norm(first - second, axis=1), 90) > 8)

    def differs_by_writing(self) -> bool:
        """Whether one line outside it crosses many strokes. Longer legs or another mouth do not."""
        outside = self._pair.mask > cv2.erode(self._area, np.ones((9, 9)))
        slopes = [cv2.Sobel(x, cv2.CV_32F, 1, 0) for x in (self._pair.first, self._pair.second)]
        for added, other in (slopes, slopes[::-1]):
            is_new = np.abs(added) > 70 + cv2.dilate(np.abs(other), np.ones((3, 3)))
            edges = np.sign(added) * (is_new & outside)
            starts = (edges[:, 1:] != edges[:, :-1]) & (edges[:, 1:] != 0)
            if starts.sum(1).max() >= _LEAST_STROKE_EDGES:
                return True
        return False

    @cached_property
    def _coloured(self) -> Overlay:
        return coloured(self._match.first, self._match.second, self._pair)


def _is_emblem(held: Match) -> bool:
    """Whether the first is a whole drawing on a plain ground. A crop would cut through it."""
    edge = rim(held.first.grey).astype(int)
    return bool((np.abs(edge - np.median(edge)) <= 24).mean() > 0.75)


def _is_askew(match: Match) -> bool:
    x, y = np.abs(match.matrix[:2, 0])
    return bool(min(x, y) > 0.05 * max(x, y))
