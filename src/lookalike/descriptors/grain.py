"""How strongly, and in how many directions, a texture is oriented."""

import cv2
import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.descriptors.distances import unit
from lookalike.descriptors.figure import grey_thumbnail
from lookalike.pictures.picture import Picture


def grain(picture: Picture) -> Floats:
    """A unit vector of 17 values at each of three scales. Stripes, checks and dots differ here."""
    grey = picture.shared(grey_thumbnail).astype(np.float32)
    parts: list[Floats] = []
    for _ in range(3):
        across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
        magnitude, angle = cv2.cartToPolar(across, down)
        weight = np.sqrt(magnitude).ravel()
        directions = _shares((angle * (16 / np.pi) + 0.5).astype(np.uint8) & 15, weight, 16)
        parts += [np.abs(np.fft.rfft(directions))[1:5] / 4, directions[:1] + directions[8:9]]
        tensor = (across * across - down * down, 2 * across * down, magnitude * magnitude)
        for window in (3, 9):
            cosine, sine, energy = (cv2.blur(part, (window, window)) for part in tensor)
            coherence = cv2.magnitude(cosine, sine) / (energy + 50)
            parts.append(_shares(np.minimum(coherence * 6, 5).astype(np.uint8), weight, 6))
        grey = np.asarray(cv2.pyrDown(grey), np.float32)
    return unit(np.sqrt(np.concatenate(parts)))


def _shares(bins: Array, weight: Floats, count: int) -> Floats:
    totals = np.bincount(bins.ravel(), weight, count) + 1e-3
    return np.asarray(totals / totals.sum())
