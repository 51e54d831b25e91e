"""Lay two pictures on one canvas, at the detail that both have."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.copies.alignment import zoom_of
from lookalike.copies.prints import Print

_LEAST_SIDE = 12


@dataclass(frozen=True)
class Overlay:
    """Both pictures as float32 pixels on one canvas, and where both have pixels."""

    first: Floats
    second: Floats
    mask: Pixels
    matrix: Floats
    onto_canvas: Floats
    """From the first picture's frame to canvas pixels."""


def shared_polygon(first: Print, second: Print, matrix: Floats) -> tuple[float, Floats]:
    """The area and corners of what both pictures show, in the first's frame."""
    theirs = cv2.transform(second.corners[None], np.linalg.inv(matrix)[:2])[0]
    polygons = np.array([first.corners, theirs], np.float32) * 1000
    area, polygon = cv2.intersectConvexConvex(polygons[0], polygons[1])
    return (area / 1e6, polygon[:, 0] / 1000) if area > 0 else (0.0, np.zeros((0, 2)))


def overlay(first: Print, second: Print, matrix: Floats, side: int) -> Overlay | None:
    """A canvas at most `side` long, in the first picture's orientation."""
    area, polygon = shared_polygon(first, second, matrix)
    if not area:
        return None
    low, span = polygon.min(0), np.ptp(polygon, axis=0)
    detail = min(first.resolution, second.resolution * zoom_of(matrix))
    scale = min(max(detail, 64 / span.max()), side / span.max())
    width, height = (span * scale).astype(int)
    if min(width, height) < _LEAST_SIDE:
        return None
    onto = np.array([[scale, 0, -low[0] * scale], [0, scale, -low[1] * scale], [0, 0, 1]])
    mask = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(mask, np.rint((polygon - low) * scale).astype(np.int32), 1)
    ours = _drawn(first.grey, first, onto, (width, height))
    theirs = _drawn(second.grey, second, onto @ np.linalg.inv(matrix), (width, height))
    return Overlay(ours, theirs, mask, matrix, onto)


def coloured(first: Print, second: Print, pair: Overlay) -> Overlay:
    """`pair` in RGB."""
    size = pair.mask.shape[1], pair.mask.shape[0]
    ours = _drawn(first.rgb, first, pair.onto_canvas, size)
    theirs = _drawn(second.rgb, second, pair.onto_canvas @ np.linalg.inv(pair.matrix), size)
    return replace(pair, first=ours, second=theirs)


def refined(pair: Overlay) -> Floats:
    """The matrix after a least-squares nudge in position, zoom and turn.

    Weighted so that a caption or a filled corner, where the pictures differ, does not pull it.
    """
    ours, theirs = (detail(x, pair.mask, 1.2, 5) for x in (pair.first, pair.second))
    theirs *= np.sign((ours * theirs).sum())
    both = (ours + theirs) / 2
    across, down = cv2.Sobel(both, cv2.CV_32F, 1, 0) / 8, cv2.Sobel(both, cv2.CV_32F, 0, 1) / 8
    y, x = np.indices(both.shape, np.float32) + 0.5
    terms = np.stack([across * x + down * y, down * x - across * y, across, down]).reshape(4, -1)
    error = ours - theirs
    weight = pair.mask / (1 + 2 * cv2.blur(error * error, (7, 7))) ** 2
    weighted = terms * weight.ravel()
    normal = (weighted @ terms.T).astype(float)
    zoom, turn, right, lower = np.linalg.lstsq(normal, weighted @ error.ravel(), rcond=1e-9)[0]
    nudge = np.array([[1 + zoom, -turn, right], [turn, 1 + zoom, lower], [0, 0, 1]])
    return np.asarray(pair.matrix @ np.linalg.inv(pair.onto_canvas) @ nudge @ pair.onto_canvas)


def recoloured(first: Print, second: Print, pair: Overlay) -> Overlay | None:
    """`pair` with the first's grey mixed anew from its colours, as nearly the second's as can be.

    A change of hue makes some edges of a grey picture fade and others appear. None if there are no
    colours to mix.
    """
    if not (first.is_colourful and second.is_colourful):
        return None
    rgb = cv2.split(
        _drawn(first.rgb, first, pair.onto_canvas, (pair.mask.shape[1], pair.mask.shape[0]))
    )
    terms = np.stack([*rgb, np.maximum.reduce(rgb), np.minimum.reduce(rgb), np.ones_like(rgb[0])])
    inside = pair.mask > 0
    known = terms[:, inside].astype(float)
    mix = np.linalg.lstsq(known @ known.T, known @ pair.second[inside], rcond=1e-8)[0]
    return replace(pair, first=np.tensordot(mix, terms, 1).astype(np.float32))


def detail(grey: Floats, mask: Pixels, fine: float, coarse: float) -> Floats:
    """What lies between two scales, with its contrast evened out so that tone drops out."""
    window = (int(coarse) * 2 + 1,) * 2
    band = (cv2.GaussianBlur(grey, (0, 0), fine) - cv2.blur(grey, window)) * mask
    energy = cv2.blur(band * band, window)
    return np.asarray(band / np.sqrt(energy + 0.1 * energy.mean() + 1), np.float32)


def _drawn(preview: Pixels, picture: Print, onto: Floats, size: tuple[int, int]) -> Floats:
    across, down = picture.extent / picture.grey.shape[::-1]
    to_frame = np.array([[across, 0, across / 2], [0, down, down / 2], [0, 0, 1]])
    matrix = (onto @ to_frame)[:2] - [[0, 0, 0.5], [0, 0, 0.5]]
    pixels, shrink = preview.astype(np.float32), 1 / zoom_of(matrix)
    if shrink > 1.1:
        pixels = np.asarray(
            cv2.GaussianBlur(pixels, (0, 0), 0.5 * (shrink**2 - 1) ** 0.5), np.float32
        )
    return np.asarray(
        cv2.warpAffine(pixels, matrix, size, borderMode=cv2.BORDER_REPLICATE), np.float32
    )
