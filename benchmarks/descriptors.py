"""Co-occurrence features and local binary patterns beside scikit-image's, on the same pixels.

python benchmarks/descriptors.py
"""

import cv2
import numpy as np
from data import pictures, print_head, print_row
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern
from timing import median_seconds

from lookalike.descriptors.cooccurrence import LEVELS, cooccurrence
from lookalike.descriptors.patterns import pattern_shares
from lookalike.descriptors.surface import unprepared
from lookalike.pictures.decode import decode
from lookalike.pictures.picture import scaled


def their_cooccurrence(surface):
    levels, angles = surface.grey // (256 // LEVELS), np.arange(4) * np.pi / 4
    matrices = graycomatrix(levels, [1], angles, LEVELS, symmetric=True, normed=True)
    names = ("ASM", "contrast", "correlation", "homogeneity", "entropy")
    return [graycoprops(matrices, name) for name in names]


def their_patterns(grey):
    return np.bincount(local_binary_pattern(grey, 8, 1, "uniform").astype(int).ravel())


cv2.setNumThreads(1)
decoded = [decode(path) for path in pictures("textures")[::4]]
surfaces, greys = list(map(unprepared, decoded)), [scaled(x.grey, 192) for x in decoded]
print_head("Descriptor", "Lookalike", "scikit-image", "Times as fast")
for name, inputs, *functions in [
    ("Co-occurrence features", surfaces, cooccurrence, their_cooccurrence),
    (
        "Local binary patterns, one scale",
        greys,
        lambda x: pattern_shares(x[None], [2]),
        their_patterns,
    ),
]:
    ours, theirs = (median_seconds(function, inputs) * 1000 for function in functions)
    print_row(name, f"{ours:.2f} ms", f"{theirs:.2f} ms", f"{theirs / ours:.1f}")
