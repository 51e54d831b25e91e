"""Tell a drawing from the ground that it lies on. Shared by the shape and colour descriptors."""

import cv2
import numpy as np

from lookalike.arrays import Pixels
from lookalike.pictures.picture import Picture, scaled

_SIDE = 128


def thumbnail(picture: Picture) -> Pixels:
    return scaled(picture.rgb, _SIDE, least=24)


def grey_thumbnail(picture: Picture) -> Pixels:
    return cv2.cvtColor(picture.shared(thumbnail), cv2.COLOR_RGB2GRAY)


def rim(pixels: Pixels) -> Pixels:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def figure(picture: Picture) -> Pixels | None:
    """255 where the thumbnail differs from its plain ground; None if it has no such ground.

    Alpha is not read, so a transparent drawing and its flattened copy agree.
    """
    rgb = picture.shared(thumbnail)
    edge = rim(rgb).astype(int)
    ground = np.median(edge, axis=0)
    if (np.abs(edge - ground).max(1) <= 12).mean() < 0.5:
        return None
    mask = 255 - cv2.inRange(rgb, ground - 20, ground + 20)
    return mask if mask.any() else None
