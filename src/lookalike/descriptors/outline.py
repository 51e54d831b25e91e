"""The silhouette of the main object, whatever its position, size, rotation or handedness."""

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Pixels
from lookalike.descriptors.distances import unit
from lookalike.descriptors.figure import figure, grey_thumbnail
from lookalike.descriptors.ground import rim
from lookalike.pictures.picture import Picture

_POINTS = 128
_SPANS = np.array([2, 4, 8, 16, 32, 48])[:, None]
_AHEAD, _BEHIND = (np.arange(_POINTS) - _SPANS) % _POINTS, (np.arange(_POINTS) + _SPANS) % _POINTS
_PAIRS = np.nonzero(~np.eye(_POINTS // 2, dtype=bool))


def outline(picture: Picture) -> Floats:
    """A unit vector of three views: the contour's bends, pairs of its points, and its inside."""
    mask = _silhouette(picture)
    contour = _contour(mask)
    return unit(np.concatenate([_bends(contour), 0.6 * _pairs(contour), 0.7 * _inside(mask)]))


def _silhouette(picture: Picture) -> Pixels:
    mask = picture.shared(figure)
    if mask is not None:
        return mask
    smooth = cv2.GaussianBlur(picture.shared(grey_thumbnail), (0, 0), 2)
    _, mask = cv2.threshold(smooth, 0, 255, cv2.THRESH_OTSU)
    return 255 - mask if rim(mask).mean() > 127 else mask


def _contour(mask: Pixels) -> Array:
    """Evenly spaced complex points around the largest object, at mean radius one."""
    lines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    largest = max(lines, key=cv2.contourArea, default=np.zeros((0, 1, 2)))
    if len(largest) < 8:
        return np.asarray(np.exp(2j * np.pi * np.arange(_POINTS) / _POINTS))
    points = largest[:, 0] @ np.array([1, 1j])
    points = (np.roll(points, 1) + 2 * points + np.roll(points, -1)) / 4
    points = np.append(points, points[0])
    travelled = np.append(0, np.abs(np.diff(points)).cumsum())
    even = np.interp(np.linspace(0, travelled[-1], _POINTS, endpoint=False), travelled, points)
    even -= even.mean()
    return np.asarray(even / max(np.abs(even).mean(), 1e-6))


def _bends(contour: Array) -> Floats:
    """Fourier magnitudes of the radius, and of the turn and chord over six spans."""
    ahead, behind = contour[_AHEAD] - contour, contour[_BEHIND] - contour
    turn, chord = np.angle(-behind * ahead.conj()), np.abs(ahead - behind)
    chord *= 0.7 / (chord.mean(1, keepdims=True) + 1e-6)
    signals = np.vstack([np.abs(contour), turn / 2, np.sin(turn), chord])
    return unit(np.sqrt(np.abs(np.fft.rfft(signals))[:, :10]).ravel())


def _pairs(contour: Array) -> Floats:
    """A histogram of the distance between two points and of how each faces the other."""
    points = contour[::2].astype(np.complex64)
    tangents = np.roll(points, -1) - np.roll(points, 1)
    first, second = _PAIRS
    chords = (points[first] - points[second]).conj()
    lengths = np.sqrt(np.abs(chords) / (np.abs(chords).mean() + np.float32(1e-6)))
    values = [lengths, np.angle(tangents[first] * chords), np.angle(tangents[second] * chords)]
    counts = cv2.calcHist(values, [0, 1, 2], None, [5, 6, 6], [0.1, 1.6, -3.15, 3.15, -3.15, 3.15])
    # Mirroring swaps the two points of every pair.
    return unit(np.sqrt((counts + counts.transpose(0, 2, 1)[:, ::-1, ::-1]).ravel()))


def _inside(mask: Pixels) -> Floats:
    """Fourier magnitudes of the mask along eight circles around its centre of mass."""
    moments = cv2.moments(mask, True)
    area = max(moments["m00"], 1)
    centre = (moments["m10"] / area, moments["m01"] / area)
    radius = 2.2 * np.sqrt((moments["mu20"] + moments["mu02"]) / area) + 1
    polar = cv2.warpPolar(mask, (24, 64), centre, radius, cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS)
    circles = polar.reshape(64, 8, 3).mean(2)
    return unit(np.sqrt(np.abs(np.fft.rfft(circles, axis=0))[:9]).ravel())
