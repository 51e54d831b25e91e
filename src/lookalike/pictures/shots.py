"""Cut a stream of frames into shots, and keep one frame of each, in bounded memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.pictures.preview import encode_jpeg

_THUMBNAIL = (16, 16)
_NEW_SHOT = 12.0
"""How far a thumbnail must be from the first of its shot: a root mean square, of 255 levels.

A slow pan therefore gives a new shot whenever the view has changed, as a cut does.
"""
_BLANK = 3.0  # A thumbnail whose levels deviate less than this shows nothing, as in a fade.


class Still(NamedTuple):
    """One frame as a JPEG, and where it stands: in seconds, or as the number of a frame."""

    position: float
    jpeg: bytes


@dataclass
class _Shot:
    opening: Floats  # The thumbnail of its first frame.
    still: Still
    motion: float  # How far the still is from the frame before it.
    samples: int = 1
    change: float = np.inf  # How far its opening is from that of the shot before.


def is_blank(pixels: Pixels) -> bool:
    """Whether a frame is all of one colour."""
    return bool(_thumbnail(pixels).std(axis=(0, 1)).max() < _BLANK)


def choose_stills(frames: Iterable[tuple[float, Pixels]], most: int) -> list[Still]:
    """The steadiest frame of each shot. Blank frames are passed over.

    Args:
        frames: The position and RGB pixels of each, in order.
        most: Beyond this many shots, the shortest that differ least from the one before give way.
    """
    shots: list[_Shot] = []
    previous = None
    for position, pixels in frames:
        if is_blank(pixels):
            continue
        thumbnail = _thumbnail(pixels)
        motion = np.inf if previous is None else _difference(thumbnail, previous)
        change = _difference(thumbnail, shots[-1].opening) if shots else np.inf
        previous = thumbnail
        if change >= _NEW_SHOT:
            if len(shots) == most:
                shots.pop(int(np.argmin([shot.change * shot.samples for shot in shots])))
            shots.append(_Shot(thumbnail, Still(position, encode_jpeg(pixels)), motion, 1, change))
            continue
        shot = shots[-1]
        shot.samples += 1
        if motion < shot.motion / 2:  # Only clearly steadier frames are worth encoding.
            shot.still, shot.motion = Still(position, encode_jpeg(pixels)), motion
    return [shot.still for shot in shots]


def _thumbnail(pixels: Pixels) -> Floats:
    return cv2.resize(pixels, _THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32)


def _difference(first: Floats, second: Floats) -> float:
    return float(np.sqrt(np.mean((first - second) ** 2)))
