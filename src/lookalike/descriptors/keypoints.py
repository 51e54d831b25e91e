"""SIFT keypoints with one bit for each value: what finds a crop or a turned copy."""

import cv2
import numpy as np

from lookalike.arrays import Array, Pixels
from lookalike.pictures.picture import longer_side, scaled

KEYPOINTS_VERSION = 1
KEYPOINT = np.dtype(
    [("x", "<f2"), ("y", "<f2"), ("size", "<f2"), ("angle", "u1"), ("bits", "u1", 16)]
)
"""Position and size as shares of the picture's longer side; the angle in 256ths of a turn."""

KEYPOINT_SIDE, _MOST = 208, 240
_MIRRORED_BITS = np.arange(128).reshape(4, 4, 8)[::-1, :, -np.arange(8)].ravel()


def find_keypoints(grey: Pixels, side: int = KEYPOINT_SIDE) -> Array:
    """The strongest keypoints of a grey picture, as `KEYPOINT` records, sought at `side`."""
    side = longer_side(grey.shape[:2], side)
    small = cv2.normalize(scaled(grey, side), np.empty(0), 0, 255, cv2.NORM_MINMAX)
    sift = cv2.SIFT.create(_MOST, 2, 0.02, 14, 1.4, True)
    found, values = sift.detectAndCompute(small, None) if min(small.shape) >= 8 else ((), None)
    keypoints = np.zeros(min(len(found), _MOST), KEYPOINT)
    if values is not None and len(keypoints):
        x, y, size, angle = np.array([(*k.pt, k.size, k.angle) for k in found[:_MOST]]).T
        keypoints["x"], keypoints["y"] = (x + 0.5) / side, (y + 0.5) / side
        keypoints["size"] = size / side
        keypoints["angle"] = np.rint(angle * 256 / 360) % 256
        middle = np.sort(values[:_MOST], axis=1)[:, 63:64]
        keypoints["bits"] = np.packbits(values[:_MOST] > middle, axis=1)
    return keypoints


def parse_keypoints(stored: bytes) -> Array:
    """The `KEYPOINT` records that the store holds as bytes."""
    return np.frombuffer(stored, KEYPOINT)


def mirrored(keypoints: Array) -> Array:
    """The keypoints that the picture would give if x became -x."""
    flipped = keypoints.copy()
    flipped["x"] = -keypoints["x"]
    flipped["angle"] = 128 - keypoints["angle"]
    bits = np.unpackbits(keypoints["bits"], axis=1)
    flipped["bits"] = np.packbits(bits[:, _MIRRORED_BITS], axis=1)
    return flipped
