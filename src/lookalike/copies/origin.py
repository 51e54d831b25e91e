"""Which of two copies came first? The one with true detail that the other lacks.

Enlarging, exporting and saving again add pixels and bytes, but no detail. So one patch of each file
is read at its full size, and their cosine transforms are compared on the grid that JPEG uses.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.copies.canvas import warped
from lookalike.copies.difference import CELL, NOISE
from lookalike.copies.originals import Original
from lookalike.copies.overlap import Overlap
from lookalike.copies.placement import UNIT_SQUARE, moved, scaling
from lookalike.pictures.picture import Region

PATCH = 320
"""The side, in the pixels of the finer picture, of what is compared."""
BLOCK = 8
LOSSLESS_FORMATS = ("png", "tiff", "bmp", "ppm", "psd", "gif")

_COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS)
_TRANSFORM = np.kron(_COSINES, _COSINES)[:, 1:]
_OCTAVE = np.log2(np.indices((BLOCK, BLOCK)).sum(0).ravel()[1:]).astype(int)


class Traces(NamedTuple):
    """What one file of a pair says of its history. The measures are logarithms.

    Attributes:
        zoom: How many of its pixels one of the other's is long.
        coarse_gain: Its energy against the other's, in the second octave of a block.
        middle_gain: In the third.
        fine_gain: In the last.
        coarse_slope: The energy of its second octave against its first.
        middle_slope: Of the third against the second.
        fine_slope: Of the last against the third.
        fine_energy: That of the last.
        apart: How far the two differ.
        lost: The share of coefficients that are zero here and not in the other, as rounding leaves.
        filled: How much more the other has where this one has next to nothing.
        blockiness: How much its blocks show.
        inherited: How much they show in the other, as they do in whatever was made from it.
        density: Bytes for each pixel.
        is_lossless: Whether its format is.
        is_jpeg: Whether it is a JPEG.
        is_heif: Whether it is a HEIF file.
        is_larger: 1 if it has more pixels, -1 if fewer.
        is_as_large: Whether it has as many, so that the two may share their blocks.
    """

    zoom: float
    coarse_gain: float
    middle_gain: float
    fine_gain: float
    coarse_slope: float
    middle_slope: float
    fine_slope: float
    fine_energy: float
    apart: float
    lost: float
    filled: float
    blockiness: float
    inherited: float
    density: float
    is_lossless: float
    is_jpeg: float
    is_heif: float
    is_larger: float
    is_as_large: float


def traces_of(first: Original, second: Original, overlap: Overlap) -> tuple[Traces, Traces]:
    """Read a patch of both files, where they agree and have the most detail."""
    placements = (overlap.placement, overlap.placement.reversed())
    corners = _busiest_patch(overlap)
    regions = _region(corners, first), _region(moved(corners, placements[0].matrix), second)
    files = (first, second)
    patches = [file.grey_patch(region) for file, region in zip(files, regions, strict=True)]
    frames = [
        scaling(box.width / width, box.height / height, box.x / width, box.y / height)
        for box, (width, height) in zip(regions, (first.size, second.size), strict=True)
    ]
    traces = []
    for own, other in ((0, 1), (1, 0)):
        size = regions[own].width, regions[own].height
        onto = (
            scaling(*size) @ np.linalg.inv(frames[own]) @ placements[other].matrix @ frames[other]
        )
        seen = warped(patches[other].astype(np.float32), onto, size, cv2.INTER_LANCZOS4)
        mask = np.zeros(size[::-1], np.float32)
        cv2.fillConvexPoly(mask, np.rint(moved(UNIT_SQUARE, onto)).astype(np.int32), 1)
        traces.append(_traces(files[own], patches[own], seen, mask, placements[other].zoom))
    return traces[0], traces[1]


def _busiest_patch(overlap: Overlap) -> Floats:
    """Its corners, in the unit square of the first picture."""
    placement, onto = overlap.placement, overlap.canvas.onto
    # The coarser picture must have a few blocks in it too.
    side = max(PATCH / max(1, placement.zoom), BLOCK**2 / min(1, placement.zoom))
    side *= onto[0, 0] / placement.first[0]
    ours, theirs, _ = overlap.difference.energies
    detail = np.sqrt(ours + theirs) * overlap.difference.inside - overlap.differing
    span = np.minimum(max(1, round(side / CELL)), detail.shape[::-1])
    sums = cv2.boxFilter(detail, -1, span.tolist(), anchor=(0, 0))
    corner = cv2.minMaxLoc(sums[: len(sums) - span[1] + 1, : len(sums.T) - span[0] + 1])[-1]
    return moved((UNIT_SQUARE * (span + 1) + corner) * CELL, np.linalg.inv(onto))


def _region(corners: Floats, file: Original) -> Region:
    """The whole blocks around `corners`."""
    points = corners.clip(0, 1) * file.size
    low = np.minimum(points.min(0), np.array(file.size) - 1) // BLOCK * BLOCK
    high = np.minimum(points.max(0) // BLOCK * BLOCK + BLOCK, file.size)
    return Region(*low.astype(int).tolist(), *(high - low).astype(int).tolist())


def _traces(file: Original, own: Floats, other: Floats, mask: Floats, zoom: float) -> Traces:
    is_shared = _blocks(mask).min(1) > 0
    is_shared = is_shared if is_shared.any() else ~is_shared
    ours, theirs = (_blocks(x)[is_shared] @ _TRANSFORM for x in (own, other))
    our_energy, their_energy = (
        np.log(np.bincount(_OCTAVE, (x**2).mean(0)) / np.bincount(_OCTAVE) + NOISE)
        for x in (ours, theirs)
    )
    gains = our_energy - their_energy
    is_zero, sizes = np.abs(ours) < 1, np.abs(theirs)
    values = (
        math.log(zoom),
        *(gains[1:] - gains[0]),
        *np.diff(our_energy),
        our_energy[-1],
        math.log(np.abs(ours - theirs).mean() + NOISE),
        math.log((is_zero & (sizes > 2)).mean() + NOISE**2),
        math.log((sizes[is_zero].sum() + 1) / (np.abs(ours[is_zero]).sum() + 1)),
        _blockiness(own),
        _blockiness(other),
        math.log(file.length / math.prod(file.size)),
        file.format in LOSSLESS_FORMATS,
        file.format == "jpeg",
        file.format == "heif",
        np.sign(round(math.log(zoom), 2)),
        not round(math.log(zoom), 2),
    )
    return Traces._make(map(float, values))


def _blockiness(pixels: Floats) -> float:
    """How much sharper the bends are at the edges of blocks than in their middles."""
    edges, middles = 1.0, 1.0
    for lines in (pixels.astype(np.float32), pixels.T.astype(np.float32)):
        bends = np.sqrt(np.abs(np.diff(lines, 3, axis=0))).sum(1)
        edges += float(bends[BLOCK - 2 :: BLOCK].sum())
        middles += float(bends[BLOCK // 2 - 2 :: BLOCK][: len(bends[BLOCK - 2 :: BLOCK])].sum())
    return math.log(edges / middles)


def _blocks(pixels: Floats) -> Floats:
    """(blocks, 64). Rows and columns that fill no block are dropped, unless that leaves none."""
    pixels = np.pad(pixels, [(0, max(0, BLOCK - side)) for side in pixels.shape])
    rows, columns = (side // BLOCK for side in pixels.shape)
    grid = pixels[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, columns, BLOCK)
    return grid.swapaxes(1, 2).reshape(-1, BLOCK**2).astype(np.float32)
