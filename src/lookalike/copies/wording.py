"""Say how one picture was edited from another."""

import math

import cv2
import numpy as np

from lookalike.copies.alignment import zoom_of
from lookalike.copies.match import Match
from lookalike.copies.overlay import coloured, overlay


def describe_edit(match: Match, first: str = "example") -> str:
    """How the second picture differs from the first, such as "cropped to 20%, mirrored"."""
    words = [*_framing(match, first), *_geometry(match), *_appearance(match)]
    return ", ".join(words) or "saved again"


def _framing(match: Match, first: str) -> list[str]:
    shown, filled = match.shares
    words = [f"cropped to {shown:.0%}"] if shown < 0.95 else []
    if match.second_is_framed:
        words.append("set in a larger picture")
    elif filled < 0.95 <= shown:
        words.append(f"{first} cropped to {filled:.0%} of it")
    return words


def _geometry(match: Match) -> list[str]:
    linear = match.matrix[:2, :2]
    mirror = np.linalg.det(linear) < 0
    x, y = linear[:, 0] * (-1 if mirror else 1)
    turn = round(math.degrees(math.atan2(y, x)))
    words = ["mirrored"] if mirror else []
    if abs(turn) > 1:
        way = "" if abs(turn) == 180 else " right" if turn > 0 else " left"
        words.append(f"turned {abs(turn)}°{way}")
    zoom = zoom_of(match.matrix) * max(match.second.size) / max(match.first.size)
    if match.is_stretched:
        words.append("stretched")
    elif abs(zoom - 1) > 0.02:
        words.append(f"resized to {zoom:.0%}")
    return words


def _appearance(match: Match) -> list[str]:
    words = []
    if match.overlaid:
        words.append("with a caption or overlay" if match.overlaid > 0 else "without the overlay")
    if abs(match.blur) > 1:
        words.append("softer" if match.blur > 0 else "sharper")
    if (pair := overlay(match.first, match.second, match.matrix, 32)) is None:
        return words
    pair = coloured(match.first, match.second, pair)
    first, second = (
        cv2.cvtColor(x / 255, cv2.COLOR_RGB2Lab)[pair.mask > 0] for x in (pair.first, pair.second)
    )
    was_grey, is_grey = (np.percentile(np.abs(x[:, 1:]), 97) < 3 for x in (first, second))
    lightness, *hue = np.percentile(np.abs(first - second), 70, axis=0)
    if was_grey != is_grey:
        words.append("in grey" if is_grey else "in colour")
    elif max(hue) > 5:
        words.append("recoloured")
    elif lightness > 5:
        words.append("brightness or contrast changed")
    return words
