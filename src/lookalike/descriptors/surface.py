"""Abdulsalam's preprocessing: from a picture to the surface that V1 to V4 measure."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Floats, Mask, Pixels
from lookalike.descriptors.ground import plain_ground
from lookalike.pictures.picture import Picture, scaled

SIDE = 128
_LEAST_SIDE = 8
_PLAIN = 10
"""Grey levels within which a border or a ground counts as one colour."""
_PLAIN_RIM = 0.6
"""The share of the rim that a plain ground covers. Stored vectors depend on both values."""
_LEAST_OBJECT = 0.01


@dataclass(frozen=True, eq=False)
class Surface:
    """Grey pixels, and which of them belong to significant regions."""

    grey: Pixels
    mask: Mask

    @cached_property
    def gradients(self) -> tuple[Floats, Floats, Floats]:
        """|Gx| and |Gy| of equation (9) inside the mask, and a (4, pixels) table of directions.

        The table is 1 where a pixel's gradient lies nearest to 0, 45, 90 or 135 degrees.
        """
        across = cv2.Sobel(self.grey, cv2.CV_32F, 1, 0)[self.mask]
        down = cv2.Sobel(self.grey, cv2.CV_32F, 0, 1)[self.mask]
        sector = np.rint(np.arctan2(-down, across) * np.float32(4 / np.pi)).astype(np.int8) & 3
        directions = (sector == np.arange(4, dtype=np.int8)[:, None]).astype(np.float32)
        return np.abs(across), np.abs(down), directions

    def means_by_direction(self, *values: Floats) -> Floats:
        """For each of `values`, what the four directions add to its mean over the mask."""
        directions = self.gradients[2]
        return np.asarray(
            np.concatenate([directions @ value for value in values]) / directions.shape[1]
        )


@dataclass(frozen=True)
class on_surface:
    """Make a function of a surface into a function of a picture."""

    function: Callable[[Surface], Floats]
    preprocess: bool = True

    def __call__(self, picture: Picture) -> Floats:
        return self.function(picture.shared(prepared if self.preprocess else unprepared))


def unprepared(picture: Picture) -> Surface:
    """The whole grey picture at the surface's size, with none of the preprocessing."""
    grey = scaled(picture.grey, SIDE, _LEAST_SIDE)
    return Surface(grey, np.ones(grey.shape, bool))


def prepared(picture: Picture) -> Surface:
    """Remove border and caption, normalise size, filter, segment, and normalise brightness."""
    grey = scaled(trim_border(remove_caption(trim_border(picture.grey))), SIDE, _LEAST_SIDE)
    grey = cv2.GaussianBlur(grey, (3, 3), 0.5)
    mask = segment(grey) > 0
    shift = 128 - cv2.mean(grey, mask.view(np.uint8))[0]
    return Surface(cv2.addWeighted(grey, 1, grey, 0, shift), mask)


def trim_border(grey: Pixels) -> Pixels:
    """Cut off plain margins, where two opposite sides have one in the same colour."""
    return grey[_inside(grey), _inside(grey.T)]


def _inside(grey: Pixels) -> slice:
    ground = int(grey[0, 0])

    def is_busy(rows: Pixels) -> Mask:
        return np.asarray((rows.min(1) < ground - _PLAIN) | (rows.max(1) > ground + _PLAIN))

    if is_busy(grey[[0, -1]]).any():
        return slice(None)
    busy = np.flatnonzero(is_busy(np.ascontiguousarray(grey)))
    return slice(busy[0], busy[-1] + 1) if len(busy) >= _LEAST_SIDE else slice(None)


def remove_caption(grey: Pixels) -> Pixels:
    """Cut a caption strip off the bottom and the top."""
    bottom = _caption_height(grey[::-1])
    return grey[_caption_height(grey) : len(grey) - bottom]


def _caption_height(grey: Pixels) -> int:
    """A strip is mostly one colour, under a third of the height, and unlike the rest."""
    ground = int(np.median(grey[0]))
    is_ground = cv2.inRange(grey, np.array(ground - _PLAIN), np.array(ground + _PLAIN))
    share = cv2.reduce(is_ground, 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[:, 0] / 255
    blank = np.flatnonzero(share[: len(grey) // 3] > 0.97)
    if not len(blank):
        return 0
    height = int(blank[-1]) + 1
    return height if share[:height].mean() > 0.6 and share[height:].mean() < 0.3 else 0


def segment(grey: Pixels) -> Pixels:
    """Number the objects 1, 2, ...; the plain ground around them and mere specks are 0.

    A picture without a plain ground is one region.
    """
    whole = np.ones(grey.shape, np.uint8)
    if (ground := plain_ground(grey, _PLAIN_RIM, _PLAIN)) is None:
        return whole
    differs = 255 - cv2.inRange(grey, ground - _PLAIN, ground + _PLAIN)
    outlines, _ = cv2.findContours(
        cv2.dilate(differs, np.ones((3, 3))), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    objects = [line for line in outlines if cv2.contourArea(line) >= _LEAST_OBJECT * grey.size]
    labels = np.zeros_like(whole)
    for number, outline in enumerate(objects, 1):
        cv2.drawContours(labels, [outline], 0, number, cv2.FILLED)
    return labels if objects else whole
