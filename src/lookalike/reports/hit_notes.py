"""What tables and sheets say about a hit. Importing this loads no heavy library."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lookalike.search.hits import Hit


def is_weak(hit: Hit) -> bool:
    """Tell whether a hit is known to be no good match. Some methods cannot tell."""
    from lookalike.ranking.ranker import GOOD_MATCH

    return hit.confidence is not None and hit.confidence < GOOD_MATCH


def shows_evidence(hits: Sequence[Hit]) -> bool:
    """Tell whether to show scores and percentiles, which stand in for a missing confidence."""
    return any(hit.confidence is None and hit.evidence for hit in hits)


def match_of(hit: Hit) -> str:
    """Give a hit's confidence as a percentage, marked if it is weak; nothing if there is none."""
    if hit.confidence is None:
        return ""
    # Rounded down, so that no weak hit shows the level of a good one.
    return f"{'weak ' * is_weak(hit)}{int(100 * hit.confidence + 1e-9)}%"


def notes_on(hit: Hit) -> list[str]:
    """List where in the file the match lies, and what is to be known before opening it."""
    notes = [
        "" if hit.page is None else f"page {hit.page}",
        "" if hit.time is None else f"at {clock_time(hit.time)}",
        f"+{len(hit.copies)} folded in" if hit.copies else "",
        "offline" if hit.offline else "",
    ]
    return list(filter(None, notes))


def reason_for(hit: Hit) -> str:
    """Say why a file is a hit, and how a copy was edited."""
    return f"{hit.reason}: {hit.edit}" if hit.edit and hit.edit not in hit.reason else hit.reason


def clock_time(seconds: float) -> str:
    """Give a moment of a film as players show it.

    Example:
        >>> clock_time(83.9), clock_time(3725)
        ('1:23', '1:02:05')
    """
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
