"""Read the writing in a picture, with the PP-OCRv6 models that the package `rapidocr` ships.

Only the two model files are taken from that package. None of its code runs, so nothing can be
downloaded.
"""

import re
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from lookalike.arrays import Floats, Pixels
from lookalike.encoders.text_lines import find_lines, network_input
from lookalike.errors import ModelError
from lookalike.pictures.words import Word

READER_VERSION = "pp-ocr6-small/1"
"""Changes whenever pictures should be read again."""

_HEIGHT = 48  # Of a line, as the recogniser takes it.
_SQUEEZE = 0.8
"""Lines are first read at this share of their width, which costs as much less."""
_SURE, _LEAST = 0.9, 0.5
"""Mean probabilities of a line's characters: it is read again below one, and dropped below two."""
_WIDEST = 4000


class _Reading(NamedTuple):
    """A line's characters, how far along its corners each stands (0 to 1), and how sure it is."""

    text: str
    along: Floats
    corners: Floats
    certainty: float


class Reader:
    """The two networks. Several threads may call it at once.

    Args:
        device: An ONNX Runtime provider, such as `cpu` or `cuda`.

    Raises:
        ModelError: If the model files are missing, or the device does not start.
    """

    def __init__(self, device: str = "cpu") -> None:
        from lookalike.encoders.runtime import Session

        self._detector = Session(_model_file("det"), device)
        self._recogniser = Session(_model_file("rec"), device)
        # The first class is CTC's blank.
        self._alphabet = ["", *self._recogniser.metadata["character"].splitlines(), " "]

    def __call__(self, pixels: Pixels, page: int = 1) -> list[Word]:
        """Read a picture.

        Args:
            pixels: Upright RGB, large enough for its writing to be legible.
            page: The page number to give the words.

        Returns:
            Its words, line by line from the top.
        """
        words = []
        for corners in find_lines(pixels, self._detector):
            reading = self._read(pixels, corners, _SQUEEZE)
            for turn in (0, 2):  # Its letters may be narrow, or it may be upside down.
                if reading.certainty < _SURE:
                    other = self._read(pixels, np.roll(corners, turn, axis=0), 1)
                    reading = max(reading, other, key=lambda each: each.certainty)
            if reading.certainty >= _LEAST:
                words += _words_of(reading, pixels, page)
        return words

    def _read(self, pixels: Pixels, corners: Floats, squeeze: float) -> _Reading:
        line = _straightened(pixels, corners, squeeze)
        chances = self._recogniser(network_input(line))[0]
        classes = chances.argmax(1)
        steps = np.flatnonzero((classes != 0) & (np.diff(classes, prepend=0) != 0))
        text = "".join(self._alphabet[number] for number in classes[steps])
        certainty = float(chances[steps, classes[steps]].mean()) if text.strip() else 0.0
        return _Reading(text, (steps + 0.5) / len(classes), corners, certainty)


@cache
def load_reader(device: str = "cpu") -> Reader:
    """The process's one reader on a device."""
    return Reader(device)


def _model_file(task: str) -> Path:
    name = f"rapidocr/models/PP-OCRv6_{task}_small.onnx"
    try:
        return Path(str(metadata.distribution("rapidocr").locate_file(name))).resolve(strict=True)
    except (metadata.PackageNotFoundError, OSError) as error:
        raise ModelError(
            f"{name} is missing; install lookalike again, or index with --skip writing"
        ) from error


def _straightened(pixels: Pixels, corners: Floats, squeeze: float) -> Pixels:
    """Cut a line out at its own size, and only then scale it, lest large writing alias."""
    length, height = (max(1, round(np.linalg.norm(corners[n] - corners[0]))) for n in (1, 3))
    upright = np.array([(0, 0), (length, 0), (0, height)], np.float32)
    matrix = cv2.getAffineTransform(corners[[0, 1, 3]].astype(np.float32), upright)
    line = cv2.warpAffine(
        pixels, matrix, (length, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    width = int(np.clip(_HEIGHT * squeeze * length / height, _HEIGHT, _WIDEST))
    method = cv2.INTER_AREA if height > _HEIGHT else cv2.INTER_LINEAR
    return cv2.resize(line, (width, _HEIGHT), interpolation=method)


def _words_of(reading: _Reading, pixels: Pixels, page: int) -> list[Word]:
    start, end = reading.corners[[0, 3]], reading.corners[[1, 2]]
    margin = 0.75 / len(reading.text)  # A character is reported near its middle.
    words = []
    for found in re.finditer(r"\S+", reading.text):
        span = reading.along[found.start()] - margin, reading.along[found.end() - 1] + margin
        points = np.vstack([start + (end - start) * share for share in np.clip(span, 0, 1)])
        points = np.clip(points / pixels.shape[1::-1], 0, 1)
        left, top, right, bottom = np.r_[points.min(0), points.max(0)].tolist()
        words.append(Word(found[0], (left, top, right, bottom), page))
    return words
