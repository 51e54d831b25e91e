"""Refuse matches that two different pictures could reach by chance.

Edges that roughly agree are enough for two photographs in one frame. They also agree for another
print of a logo, another chessboard, or the next frame of a cartoon. So the simpler a picture is,
and the more of it that has to be explained away, the more exactly the rest must match.
"""

from lookalike.copies.common import GRAPHIC, CommonPart, two_tones
from lookalike.copies.match import Match
from lookalike.copies.verdict import Verdict

_SPECK, _SMALL_PART, _PART, _SAME_FRAME, _CONTAINED = 0.06, 0.25, 0.45, 0.9, 0.97
"""Shares of a picture's area."""
_EXACT_PEAK, _ASKEW_PEAK, _ROUGH_PEAK = 0.08, 0.11, 0.2
"""What may be left unexplained. Turning by an odd angle roughens every edge."""
_SILHOUETTE, _SILHOUETTE_SHIFT = 0.9, 0.18
_LEAST_PIXELS, _LEAST_CELLS = 100, 16


def may_be_coincidence(match: Match, common: CommonPart, verdict: Verdict) -> bool:
    if common.inside.sum() < _LEAST_PIXELS:
        return True
    is_simple = common.is_graphic or verdict.is_sparse
    if is_simple and common.is_excused and not common.differs_by_writing():
        return True
    if min(match.shares) <= _SAME_FRAME or match.is_stretched:
        return _is_unsure_across_frames(_smaller_first(match), common, verdict)
    if common.two_tones > _SILHOUETTE and common.residue.shift > _SILHOUETTE_SHIFT:
        return True
    if not common.is_graphic:
        return False
    if common.is_recoloured():
        return bool(verdict.overlaid)
    return common.residue.peak > (_EXACT_PEAK if verdict.overlaid else _ROUGH_PEAK)


def may_hold_one_motif(match: Match) -> bool:
    """Whether these may be two pictures that hold the very same thing, as exactly as a crop would.

    A search shows such a match. A group of duplicates, which people delete from, leaves it out.
    """
    held = _smaller_first(match)
    if not _is_contained_or_askew(held):
        return True
    is_motif = held.first.is_emblem or two_tones(held.first.grey) > GRAPHIC
    return is_motif and held.shares[1] < _PART and not held.second_is_framed


def _is_unsure_across_frames(held: Match, common: CommonPart, verdict: Verdict) -> bool:
    is_motif = common.is_graphic or held.first.is_emblem or common.repeats
    if not is_motif and not verdict.is_sparse:
        if verdict.overlaid and not _is_contained_or_askew(held):
            return True
        return held.shares[0] < _CONTAINED and common.residue.peak > _ROUGH_PEAK
    if common.residue.peak > (_ASKEW_PEAK if held.is_askew else _EXACT_PEAK):
        return True
    is_filled = common.is_excused and not verdict.overlaid
    if held.first.is_emblem and (is_filled or held.shares[1] < _SPECK):
        return True
    is_scrap = common.busy_cells < _LEAST_CELLS * (2 if held.shares[1] < _SMALL_PART else 1)
    is_vague = (is_motif and is_scrap) or (common.is_graphic and common.repeats)
    if is_vague and not held.second_is_framed:
        return True
    return (is_motif and common.is_recoloured()) or not _is_contained_or_askew(held)


def _smaller_first(match: Match) -> Match:
    return match if match.shares[0] > match.shares[1] else match.reversed()


def _is_contained_or_askew(held: Match) -> bool:
    """Cropping and pasting leave one within the other. Only turning loses corners of both."""
    return held.shares[0] > _CONTAINED or held.is_askew
