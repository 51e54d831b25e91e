"""Tell a drawing from the ground that it lies on. Shared by the shape and colour descriptors."""

import cv2

from lookalike.arrays import Pixels
from lookalike.descriptors.ground import plain_ground
from lookalike.pictures.picture import Picture, scaled

_SIDE = 128
_LEAST_CONTRAST = 20
"""Levels by which a pixel of the drawing differs from the ground."""


def thumbnail(picture: Picture) -> Pixels:
    """The small colour picture that the shape, colour and texture descriptors read."""
    return scaled(picture.rgb, _SIDE, least=24)


def grey_thumbnail(picture: Picture) -> Pixels:
    """`thumbnail` in grey."""
    return cv2.cvtColor(picture.shared(thumbnail), cv2.COLOR_RGB2GRAY)


def figure(picture: Picture) -> Pixels | None:
    """255 where the thumbnail differs from its plain ground; None if it has no such ground.

    Alpha is not read, so a transparent drawing and its flattened copy agree.
    """
    rgb = picture.shared(thumbnail)
    if (ground := plain_ground(rgb)) is None:
        return None
    mask = 255 - cv2.inRange(rgb, ground - _LEAST_CONTRAST, ground + _LEAST_CONTRAST)
    return mask if mask.any() else None
