"""Refuse matches that two different pictures could reach by chance.

Edges that roughly agree are enough for two photographs in one frame. They also agree for another
print of a logo, another chessboard, or the next frame of a cartoon. So the simpler a picture is,
and the more of it that has to be explained away, the more exactly the rest must match.
"""

import numpy as np

from lookalike.copies.common import GRAPHIC, CommonPart, two_tones
from lookalike.copies.match import Match
from lookalike.copies.prints import Print
from lookalike.copies.verdict import Verdict

_SPECK, _SMALL_PART, _PART = 0.06, 0.25, 0.48
_SAME_FRAME, _CONTAINED, _SAME_CANVAS = 0.96, 0.97, 0.985
"""Shares of a picture's area."""
_EXACT_PEAK, _ASKEW_PEAK, _ROUGH_PEAK = 0.08, 0.11, 0.2
"""What may be left unexplained. Turning by an odd angle roughens every edge."""
_SILHOUETTE, _SHIFT = 0.9, 0.18
_LEAST_PIXELS, _LEAST_CELLS = 100, 16


def may_be_coincidence(match: Match, common: CommonPart, verdict: Verdict) -> bool:
    is_reframed = min(match.shares) <= _SAME_FRAME or match.is_stretched
    if common.inside.sum() < _LEAST_PIXELS or (is_reframed and common.busy_cells < _LEAST_CELLS):
        return True
    is_simple = common.is_graphic or verdict.is_sparse
    if is_simple and common.is_excused and not common.differs_by_writing():
        return True
    if is_reframed:
        return _is_unsure_across_frames(_smaller_first(match), common, verdict)
    return _is_unsure_in_one_frame(match, common)


def may_hold_one_motif(match: Match) -> bool:
    """Whether these may be two pictures that hold the very same thing, as exactly as a crop would.

    A search shows such a match. A group of duplicates, which people delete from, leaves it out.
    """
    held = _smaller_first(match)
    if not _is_contained_or_turned(held):
        return True
    is_part = held.shares[1] < (_SAME_FRAME if held.overlaid else _PART)
    return is_part and _is_drawing(held.first) and not held.second_is_framed


def _is_unsure_in_one_frame(match: Match, common: CommonPart) -> bool:
    if common.busy_cells < _LEAST_CELLS:
        return common.residue.peak > _EXACT_PEAK / 2
    if common.two_tones > _SILHOUETTE and common.residue.shift > _SHIFT:
        return True
    if not common.is_graphic:
        return False
    if common.is_recoloured():
        # A colourway may repaint any part, which no global edit explains, but it keeps its canvas.
        is_moved = min(match.shares) < _SAME_CANVAS and common.residue.shift > _SHIFT
        return bool(match.overlaid) or is_moved
    if match.overlaid:
        return common.residue.peak > _EXACT_PEAK
    return common.residue.peak > _ROUGH_PEAK and not common.differs_by_writing()


def _is_unsure_across_frames(held: Match, common: CommonPart, verdict: Verdict) -> bool:
    """A motif is what turns up in many pictures: a logo, a pattern, a part of a drawing."""
    is_of_emblem = held.first.is_emblem or (held.second.is_emblem and not held.second_is_framed)
    is_motif = common.is_graphic or is_of_emblem or common.repeats
    is_small = held.shares[1] < _SMALL_PART
    if common.is_excused and not verdict.overlaid and (is_motif or is_small):
        return True  # Only around a photograph is a plain area known to be filling.
    if not is_motif and not verdict.is_sparse:
        is_overlap = verdict.overlaid and not _is_contained_or_turned(held)
        return bool(is_overlap) or common.residue.peak > _ROUGH_PEAK
    if common.residue.peak > (_ASKEW_PEAK if held.is_askew else _EXACT_PEAK):
        return True
    is_scrap = is_small and common.busy_cells < 2 * _LEAST_CELLS and _is_drawing(held.second)
    if (is_scrap or (common.is_graphic and common.repeats)) and not held.second_is_framed:
        return True
    if not is_motif:
        return not _is_contained_or_turned(held)
    # Turning in place takes as much from one picture as from the other.
    is_turned_in_place = _is_contained_or_turned(held) and held.shares[1] > 0.9 * held.shares[0]
    is_speck = held.first.is_emblem and held.shares[1] < _SPECK
    is_whole = held.shares[0] > _CONTAINED or is_turned_in_place
    return is_speck or not is_whole or common.is_recoloured()


def _is_drawing(picture: Print) -> bool:
    return picture.is_emblem or two_tones(picture.grey) > GRAPHIC


def _smaller_first(match: Match) -> Match:
    return match if match.shares[0] > match.shares[1] else match.reversed()


def _is_contained_or_turned(held: Match) -> bool:
    """Cropping and pasting leave one within the other. Only turning loses corners of both."""
    x, y = np.abs(held.matrix[:2, 0])
    return bool(held.shares[0] > _CONTAINED or y > 0.03 * x)
