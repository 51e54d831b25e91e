"""V4: second-order gradient features (Abdulsalam, equations 12 to 15)."""

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.surface import Surface

_KERNELS = np.array(
    [
        [[0, 0, 0], [-1, 2, -1], [0, 0, 0]],
        [[0, -1, 0], [0, 2, 0], [0, -1, 0]],
        [[-1, 0, 0], [0, 2, 0], [0, 0, -1]],
        [[0, 0, -1], [0, 2, 0], [-1, 0, 0]],
    ],
    np.float32,
)


def second_order(surface: Surface) -> Floats:
    """16 values: for each direction the mean size, deviation, skew and peakedness.

    Peakedness is the deviation over the mean size: high for a few sharp lines, low for grain.
    """
    values = np.stack([cv2.filter2D(surface.grey, cv2.CV_32F, k)[surface.mask] for k in _KERNELS])
    squares = values * values
    size, deviation = np.abs(values).mean(1), np.sqrt(squares.mean(1))
    skew = np.cbrt((squares * values).mean(1)) / (deviation + 0.5)
    return np.stack([size, deviation, skew, deviation / (size + 0.5)], axis=1).ravel()
