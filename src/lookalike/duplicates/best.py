"""Which of two copies is the better one to keep, by what is really in the files."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from lookalike.copies.verdict import WHOLE, Verdict
from lookalike.copies.wording import SOFTER, colour_lost
from lookalike.store.files import File

CLEAR_ODDS = 2.0
"""The log odds from which it counts as known which file came first."""
SAFE_ODDS = 4.0
"""Those from which the later file may be cleaned away. It halves the mistakes of `CLEAR_ODDS`."""
KEPT_ODDS = 8.0
"""What it adds to those that only one file has something that exports drop, such as a camera's
metadata. The model's own odds are about that high for a copy of half the size."""
SURE = 0.98
"""The score that a copy needs to be called only worse, and so to be cleaned away."""

_MASTERS = {
    "svg": "it is the vector drawing",
    "raw": "it is the camera's RAW file",
    "psd": "it holds the layers",
    "pdf": "it is the document itself",
}


class Preference(NamedTuple):
    """The outcome of weighing two files.

    Attributes:
        is_first: Whether the first is the better one.
        reason: Why the better one is, in words.
        rank: How early among the criteria that reason comes.
        is_clear: Whether the better one surely came first.
    """

    is_first: bool
    reason: str
    rank: int
    is_clear: bool


def prefer(first: File, second: File, verdict: Verdict) -> Preference:
    """Weigh two copies. The first criterion in which they differ decides."""
    odds = _origin_odds(first, second, verdict)
    rank, (lead, reason) = next(x for x in enumerate(_criteria(first, second, verdict)) if x[1][0])
    return Preference(lead > 0, reason, rank, odds * (1 if lead > 0 else -1) >= SAFE_ODDS)


def is_only_worse(best: File, other: File, verdict: Verdict) -> bool:
    """Whether `other` shows and holds nothing that `best` lacks, and is no edit that is wanted."""
    ours, theirs = best.facts, other.facts
    holds_more = (
        theirs.has_film
        or theirs.has_gain_map
        or other.format in _MASTERS
        or other.transparent != best.transparent
        or theirs.bit_depth > max(8, ours.bit_depth)
        or theirs.has_camera_metadata > ours.has_camera_metadata
        or theirs.taken not in (None, ours.taken)
        or (have_same_pixels(best, other) and theirs.metadata_hash not in (b"", ours.metadata_hash))
        or ours.is_damaged
        or theirs.is_damaged
    )
    is_edited = (
        min(verdict.placement.shares) < WHOLE
        or not verdict.is_upright
        or verdict.is_stretched
        or verdict.is_recoloured
        or colour_lost(verdict)
        or verdict.changes.overlay
        or verdict.changes.softness < -SOFTER
        or verdict.ground is not None
    )
    return verdict.is_confirmed and verdict.score >= SURE and not holds_more and not is_edited


def _criteria(first: File, second: File, verdict: Verdict) -> Iterator[tuple[float, str]]:
    """For each, how far the first file leads, and what to say of the one that does."""
    ours, theirs = first.facts, second.facts
    yield theirs.is_damaged - ours.is_damaged, "it is not damaged"
    yield frame_lead(verdict), "it shows the whole frame, and nothing around it"
    yield verdict.captioned, "it has no added caption"
    yield colour_lost(verdict), "it is in colour"
    is_photograph = ours.has_camera_metadata or theirs.has_camera_metadata
    for format, reason in _MASTERS.items():
        lead = (first.format == format) - (second.format == format)
        # A photograph that was wrapped in a PDF is no export of it.
        yield (0 if format == "pdf" and is_photograph else lead), reason
    yield _detail_lead(first, second, verdict), "it has the most true detail"
    yield ours.has_camera_metadata - theirs.has_camera_metadata, "it has the camera's metadata"
    yield _holdings(first) - _holdings(second), "it holds more than the plain picture"
    yield bool(ours.metadata_hash) - bool(theirs.metadata_hash), "it has the metadata"
    yield verdict.changes.overlay, "it seems to have nothing added"
    yield _age_lead(first, second), "it is the oldest"
    detail = 0 if have_same_pixels(first, second) else verdict.origin or 0
    yield detail, "it seems to have the most true detail"
    yield (1 if first.path < second.path else -1), "nothing tells them apart"


def _detail_lead(first: File, second: File, verdict: Verdict) -> float:
    """Zero unless the model is sure, and the rest of the evidence leaves it so."""
    odds, detail = _origin_odds(first, second, verdict), verdict.origin or 0.0
    is_sure = odds * detail > 0 and min(abs(odds), abs(detail)) >= CLEAR_ODDS
    return detail if is_sure and not have_same_pixels(first, second) else 0


def _origin_odds(first: File, second: File, verdict: Verdict) -> float:
    """The log odds that the first file came first. Copying drops things, and adds none."""
    if lead := second.facts.is_damaged - first.facts.is_damaged:
        return lead * math.inf
    camera = first.facts.has_camera_metadata - second.facts.has_camera_metadata
    master = (first.format in _MASTERS) - (second.format in _MASTERS)
    kept = camera + master + _holdings(first) - _holdings(second)
    return KEPT_ODDS * kept + (verdict.origin or 0.0)


def frame_lead(verdict: Verdict) -> int:
    """A picture leads by showing more, and trails by having a border or a screen around it."""
    leads = []
    for share, is_frame in zip(verdict.placement.shares, verdict.changes.is_frame, strict=True):
        leads.append(0 if share >= WHOLE else -1 if is_frame else 1)
    if leads == [1, 1]:
        ours, theirs = verdict.placement.shares
        return (ours < theirs) - (theirs < ours)
    return leads[0] - leads[1]


def have_same_pixels(first: File, second: File) -> bool:
    """Whether two files are known to decode to the very same pixels."""
    return bool(first.pixel_hash) and first.pixel_hash == second.pixel_hash


def _holdings(file: File) -> int:
    facts = file.facts
    return facts.has_film + facts.has_gain_map + (facts.bit_depth > 8) + file.transparent


def _age_lead(first: File, second: File) -> int:
    """In whole minutes: files that were copied together are of one age."""
    return int((second.modified - first.modified) / 60e9)
