"""Say how one picture was edited from another. Every word stands for something measured."""

from lookalike.copies.verdict import LEAST_TURN, VISIBLE, WHOLE, Verdict

SOFTER = 0.25
"""The softness from which one picture is called softer. Resampling stays below it."""
GREY = 0.025
"""The saturation below which a picture is grey. A JPEG's colour noise stays below it."""


def describe_edit(verdict: Verdict, first: str = "example") -> str:
    """How the second picture differs from the first, such as "cropped to 20%, mirrored".

    Args:
        verdict: On a pair of copies.
        first: What to call the first picture, where it is the one that was cropped.
    """
    words = [*_framing(verdict, first), *_geometry(verdict), *_appearance(verdict)]
    return ", ".join(words) or "saved again"


def colour_lost(verdict: Verdict) -> int:
    """1 if the second picture is grey and the first is not, -1 the other way round, else 0."""
    ours, theirs = verdict.changes.saturation
    return (theirs < GREY < ours / 2) - (ours < GREY < theirs / 2)


def _framing(verdict: Verdict, first: str) -> list[str]:
    (shown, filled), (was_framed, is_framed) = verdict.placement.shares, verdict.changes.is_frame
    words = []
    if shown < WHOLE:
        words.append("without its surround" if was_framed else f"cropped to {shown:.0%}")
    if is_framed and filled < WHOLE:
        words.append("set in a larger picture")
    elif filled < WHOLE <= shown:
        words.append(f"{first} cropped to {filled:.0%} of it")
    return words


def _geometry(verdict: Verdict) -> list[str]:
    placement = verdict.placement
    words = ["mirrored"] if placement.is_mirrored else []
    if abs(placement.turn) >= LEAST_TURN:
        turn = round(placement.turn)
        way = "" if abs(turn) == 180 else " right" if turn > 0 else " left"
        words.append(f"turned {abs(turn)}°{way}")
    if verdict.is_stretched:
        words.append("stretched")
    elif abs(round(100 * placement.zoom) - 100) > 1:
        words.append(f"resized to {placement.zoom:.0%}")
    return words


def _appearance(verdict: Verdict) -> list[str]:
    changes, words = verdict.changes, []
    if verdict.captioned:
        words.append("with a caption or overlay" if changes.overlay > 0 else "without the overlay")
    elif changes.overlay:
        words.append("changed in places")
    if abs(changes.softness) > SOFTER:
        words.append("softer" if changes.softness > 0 else "sharper")
    if verdict.ground is not None:
        words.append("on another ground")
    if lost := colour_lost(verdict):
        words.append("in grey" if lost > 0 else "in colour")
    elif changes.hue > VISIBLE:
        words.append("recoloured")
    elif changes.tone > VISIBLE:
        words.append("brightness or contrast changed")
    return words
