"""The canonical picture that everything else reads."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, cast

import cv2
import numpy as np
from PIL import Image

from lookalike.arrays import Pixels

WORKING_SIZE = 448
"""The longest side of a picture: a 12-megapixel JPEG still decodes at one eighth."""

LONG_RATIO = 3
"""A picture that is more than this many times as long as wide is bounded by its area."""

_MOST_LENGTHENING = 8

DECODER_VERSION = 2
"""Raise it when a file would give other pixels, and tell `changes` which files those are."""


class Region(NamedTuple):
    """A rectangle in the pixels of the upright original."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Picture:
    """Upright 8-bit sRGB, no longer than `longer_side` allows for `WORKING_SIZE`.

    Attributes:
        rgb: (height, width, 3), with transparency laid on a ground that keeps the drawing visible.
        size: Width and height of the upright original.
        alpha: (height, width), or None if the picture is opaque.
        format: The file's format in lower case, from its content.
        pixel_hash: Equal for two files with the same pixels. Empty where the file holds more than
            one picture can show: further frames, layers, vectors or sensor data.
    """

    rgb: Pixels
    size: tuple[int, int]
    alpha: Pixels | None = None
    format: str = ""
    pixel_hash: bytes = b""
    _shared: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def grey(self) -> Pixels:
        """The luma of `rgb`, (height, width)."""
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    def shared[T](self, function: Callable[[Picture], T]) -> T:
        """`function(self)`, computed once however many descriptors ask for it."""
        if function not in self._shared:
            self._shared[function] = function(self)
        return cast(T, self._shared[function])


@dataclass(frozen=True)
class Squeeze:
    """Resamples a picture to a model's input. Give it to `Picture.shared`.

    Attributes:
        size: Width and height.
        resampling: The filter that the model was trained with.
    """

    size: tuple[int, int]
    resampling: Image.Resampling

    def __call__(self, picture: Picture) -> Pixels:
        return np.asarray(Image.fromarray(picture.rgb).resize(self.size, self.resampling))


def fitted(size: tuple[float, float], side: int) -> tuple[int, int]:
    """`size` scaled so that its longer side is `side`."""
    scale = side / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def longer_side(size: tuple[float, float], side: int) -> int:
    """How long a picture of this shape may be where an ordinary one may be `side` long.

    A panorama or a long screenshot keeps the area of a 3:1 picture, or little would be left of it.

    Example:
        >>> longer_side((400, 300), 448), longer_side((100, 1200), 448)
        (448, 896)
    """
    lengthening = math.sqrt(max(size) / max(min(size), 1e-9) / LONG_RATIO)
    return round(side * min(max(1, lengthening), _MOST_LENGTHENING))


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Resample to (width, height) without aliasing."""
    shrinks = size[0] < pixels.shape[1] or size[1] < pixels.shape[0]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def scaled(pixels: Pixels, side: int, least: int = 1) -> Pixels:
    """Resample so that the longer side is `side` and the shorter at least `least`."""
    width, height = fitted((pixels.shape[1], pixels.shape[0]), side)
    return resized(pixels, (max(width, least), max(height, least)))
