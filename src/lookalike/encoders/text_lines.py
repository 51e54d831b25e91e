"""Find the lines of writing in a picture, with a detector of the DB kind.

The method is from Liao, Wan, Yao, Chen and Bai, "Real-time Scene Text Detection with
Differentiable Binarization", 2020: the network marks the shrunken core of each line, and the
rectangle around a core is grown back.
"""

from collections.abc import Callable

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Pixels

Network = Callable[[Array], Floats]

# The detector's own settings, as rapidocr ships them.
_CORE_LEVEL, _LINE_LEVEL, _GROWTH, _STRIDE = 0.3, 0.5, 1.6, 32

_FIRST_SIDE = 700
"""The first look is at a size of this many pixels squared, which suits most pages and screens."""
_PAGE_SHAPE = 2
"""A picture longer than this many times its width is scaled as if it were cut into such pages."""
_LEGIBLE, _COMFORTABLE = 11, 15
"""Heights of a line in the detector's pixels: below the first it looks again, at the second."""
_MOST_PIXELS = 12_000_000
_STRIP, _OVERLAP = 896, 64
"""The side of a tile. The network averages over all it sees, and overlooks a lone line in more."""
_VERTICAL = 1.5  # A line this many times as high as it is wide runs downwards.
_MOST_LINES = 3000


def network_input(pixels: Pixels) -> Floats:
    """RGB pixels as both networks take them: a batch of one, in BGR planes, from -1 to 1."""
    planes = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
    return np.asarray(planes, np.float32)


def find_lines(pixels: Pixels, detector: Network) -> list[Floats]:
    """Find the lines, looking closer if the writing is small.

    Args:
        pixels: RGB, at the size at which the lines will be read.
        detector: From `network_input` to a (1, 1, height, width) map of probabilities.

    Returns:
        The (4, 2) corners of each line in `pixels`, clockwise from the top of its start. The lines
        are in order of their height in the picture.
    """
    short, long = sorted(pixels.shape[:2])
    largest = min(1.0, np.sqrt(_MOST_PIXELS / (short * long)))
    scale = min(largest, _FIRST_SIDE / np.sqrt(short * min(long, _PAGE_SHAPE * short)))
    lines = _lines_at(pixels, scale, detector)
    heights = [np.linalg.norm(line[3] - line[0]) * scale for line in lines]
    # Writing too small to be seen at all leaves no lines.
    small = np.percentile(heights, 25) if lines else _COMFORTABLE / 2
    if small < _LEGIBLE and scale < 0.7 * largest:
        lines = _lines_at(pixels, min(largest, scale * _COMFORTABLE / small), detector)
    return _in_reading_order(lines)[:_MOST_LINES]


def _lines_at(pixels: Pixels, scale: float, detector: Network) -> list[Floats]:
    size = np.array(pixels.shape[1::-1])
    scaled = np.maximum(1, np.rint(size * scale / _STRIDE)).astype(int) * _STRIDE
    resized = cv2.resize(pixels, scaled.tolist(), interpolation=cv2.INTER_AREA)
    chances = _chances(resized, detector)
    cores = cv2.dilate((chances > _CORE_LEVEL).view(np.uint8), np.ones((2, 2), np.uint8))
    lines = []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), angle = cv2.minAreaRect(outline)
        if min(width, height) >= 2 and _mean_inside(chances, outline) >= _LINE_LEVEL:
            margin = _GROWTH * width * height / (width + height)
            corners = cv2.boxPoints((centre, (width + margin, height + margin), angle))
            lines.append(_from_start(corners * size / scaled))
    return lines


def _chances(pixels: Pixels, detector: Network) -> Floats:
    """The detector's map, made in overlapping tiles so that no line is cut."""
    height, width = pixels.shape[:2]
    chances = np.zeros((height, width), np.float32)
    for top in range(0, height, _STRIP):
        for left in range(0, width, _STRIP):
            above, before = min(top, _OVERLAP), min(left, _OVERLAP)
            reach = _STRIP + _OVERLAP
            tile = pixels[top - above : top + reach, left - before : left + reach]
            if (tile != tile[0, 0]).any():
                found = detector(network_input(tile))[0, 0, above:, before:]
                chances[top : top + _STRIP, left : left + _STRIP] = found[:_STRIP, :_STRIP]
    return chances


def _mean_inside(chances: Floats, outline: Array) -> float:
    left, top, width, height = cv2.boundingRect(outline)
    mask = np.zeros((height, width), np.uint8)
    cv2.fillPoly(mask, [outline], 1, offset=(-left, -top))
    return float(cv2.mean(chances[top : top + height, left : left + width], mask)[0])


def _from_start(corners: Floats) -> Floats:
    """Roll clockwise corners so that the first edge runs along the line: rightwards, or down."""
    edges = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(edges, axis=1)
    top = int((edges[:, 0] / lengths).argmax())
    is_vertical = lengths[(top + 1) % 4] >= _VERTICAL * lengths[top]
    return np.roll(corners, -(top + is_vertical), axis=0)


def _in_reading_order(lines: list[Floats]) -> list[Floats]:
    """From top to bottom, and from left to right among lines that stand side by side."""
    rows: list[list[Floats]] = []
    for line in sorted(lines, key=lambda line: line[:, 1].mean()):
        if rows and line[:, 1].mean() < rows[-1][0][2:, 1].mean():
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line[0, 0])]
