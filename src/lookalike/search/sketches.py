"""Tell a line sketch from other examples, and take the manner of drawing out of its vector."""

from functools import lru_cache

import cv2
import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.distances import unit
from lookalike.descriptors.figure import figure
from lookalike.encoders.encoder import Encoder
from lookalike.pictures.picture import Picture

_MOST_INK = 0.35
"""The share of a sketch that is drawn on."""
_WIDEST_STROKE, _MOST_FILLED = 7, 0.2
"""In pixels of a thumbnail; and the share of the ink that may lie in wider areas."""
_SIDE, _PEN, _INK = 448, 5, (17, 17, 17)
_STROKES = (3, 7, 11, 15)
"""How many random curves each scribble has."""
_STEPS, _STEP, _BENDING = 40, 6, 0.06


def subject_of_sketch(picture: Picture, encoder: Encoder) -> Floats | None:
    """The direction in which a sketch differs from meaningless scribbles. None for no sketch."""
    if not _is_line_drawing(picture):
        return None
    return unit(unit(np.asarray(encoder.embed_pictures([picture]))[0]) - _scribbles(encoder))


def _is_line_drawing(picture: Picture) -> bool:
    ink = picture.shared(figure)
    if ink is None or (ink > 0).mean() > _MOST_INK:
        return False
    filled = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
    return bool(filled.sum() <= _MOST_FILLED * ink.sum())


@lru_cache(maxsize=4)
def _scribbles(encoder: Encoder) -> Floats:
    pictures = [_scribble(seed, strokes) for seed, strokes in enumerate(_STROKES)]
    return np.asarray(unit(np.asarray(encoder.embed_pictures(pictures))).mean(0))


def _scribble(seed: int, strokes: int) -> Picture:
    random, paper = np.random.default_rng(seed), np.full((_SIDE, _SIDE, 3), 255, np.uint8)
    for _ in range(strokes):
        headings = random.normal(0, _BENDING, _STEPS).cumsum().cumsum() + random.uniform(0, 7)
        path = _STEP * np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(0)
        path += _SIDE * random.uniform(0.3, 0.7, 2) - path.mean(0)
        cv2.polylines(paper, [path.astype(np.int32)], False, _INK, _PEN, cv2.LINE_AA)
    return Picture(paper, (_SIDE, _SIDE))
