"""Bring pixels of more than 8 bits a channel down to 8, so that what they hold can be seen."""

import hashlib
import math
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from lookalike.arrays import Array
from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.raster import STRIP_PIXELS, Raster, Request

_SENSOR_WHITES = tuple(2.0**bits - 1 for bits in (8, 10, 12, 14, 16))
_FLOAT_RANGE = (-0.1, 1.5)  # Floats that are meant to lie between 0 and 1 overshoot a little.
_NARROW = 0.25  # A band that takes up less of its range than this is stretched.
_STRAY_SHARE = 1e-4  # Of the pixels at each end: a sensor's dead and hot ones.
_SAMPLE_PIXELS = 250_000


class Samples(NamedTuple):
    """Deep pixels, and what their file says about them.

    Attributes:
        values: (height, width), or (height, width, channels) for grey or RGB and then alpha.
        white: The value of white, if the file is made for display. Else it is inferred.
        profile: The ICC profile.
        coding: What the colours mean, where there is no profile.
        is_inverted: Zero is white.
        is_premultiplied: The colours are already multiplied by alpha.
    """

    values: Array
    white: float | None = None
    profile: bytes | None = None
    coding: Coding = SRGB
    is_inverted: bool = False
    is_premultiplied: bool = False


def to_raster(samples: Samples, request: Request, format: str, orientation: int = 1) -> Raster:
    """Reduce first, and only then round to 8 bits, which would spoil dark and HDR tones."""
    values = np.atleast_3d(samples.values)
    height, width, channels = values.shape
    colours = 3 if channels >= 3 else 1
    step = max(1, round(math.sqrt(width * height / _SAMPLE_PIXELS)))
    some = values[::step, ::step]
    black, white = (0.0, samples.white) if samples.white else tone_range(some[..., :colours])
    # Integer alpha may use fewer bits, if the colours do. Floats may be brighter than opaque.
    opaque = samples.white or _white_for(some[..., colours:] if some.dtype.kind == "f" else some)
    factor = max(1, max(width, height) // request.needed_side((width, height)) // 2)
    rows = max(1, STRIP_PIXELS // 4 // width // factor) * factor
    digest, strips = hashlib.sha256(), []
    for top in range(0, height, rows):
        stored = values[top : top + rows]
        digest.update(np.ascontiguousarray(stored, stored.dtype.newbyteorder("<")).data)
        strip = stored.astype(np.float32)
        if stored.dtype.kind == "f":
            strip = np.nan_to_num(strip, copy=False, nan=black).clip(min(black, 0), None)
        if channels > colours:
            strip[..., colours:] = (strip[..., colours:] / opaque).clip(0, 1)
            strip[..., :colours] *= 1 if samples.is_premultiplied else strip[..., colours:]
        size = -(-width // factor), -(-len(strip) // factor)
        strips.append(np.atleast_3d(cv2.resize(strip, size, interpolation=cv2.INTER_AREA)))
    colour, alpha = np.split(np.concatenate(strips), [colours], axis=2)
    if alpha.size:
        colour = colour / np.maximum(alpha, 1e-6)
    colour = (colour.clip(black, white) - black) / (white - black)
    colour = np.repeat(1 - colour if samples.is_inverted else colour, 3 // colours, axis=2)
    colour = colour if samples.coding == SRGB else samples.coding.to_srgb(colour)
    image = Image.fromarray(np.rint(np.dstack([colour, alpha]) * 255).astype(np.uint8))
    return Raster(
        image, format, (width, height), orientation, samples.profile, unseen=digest.digest()
    )


def tone_range(values: Array) -> tuple[float, float]:
    """The values that mean black and white, where no header says so.

    Sensors put 10, 12 or 14 bits into words of 16, so the brightest value decides. Thermal
    cameras and microscopes use only a narrow band, which is stretched as their viewers do.

    Example:
        >>> tone_range(np.array([10, 4000])), tone_range(np.array([29000, 30500]))
        ((0.0, 4095.0), (29000.0, 30500.0))
    """
    finite = values[np.isfinite(values)]
    if not finite.size:
        return 0.0, 1.0
    if values.dtype.kind == "u" and values.itemsize == 2 and not (finite % 257).any():
        return 0.0, _SENSOR_WHITES[-1]  # Eight bits that were widened.
    is_float_colour = values.dtype.kind == "f" and values.shape[2:] == (3,)
    if is_float_colour and finite.max() > 1 and np.median(finite[finite > 0]) < 1:
        return 0.0, 1.0  # A rendering, whose lamps are brighter than white.
    ends = np.quantile(finite, [_STRAY_SHARE, 1 - _STRAY_SHARE], method="nearest")
    if ends[0] == ends[1]:
        ends = np.array([finite.min(), finite.max()])
    low, high = float(ends[0]), float(ends[1])
    white = _white_for(ends)
    fits = low >= _FLOAT_RANGE[0] and high <= _SENSOR_WHITES[-1]
    return (0.0, white) if low == high or (fits and high - low >= _NARROW * white) else (low, high)


def plain_white(values: Array) -> float | None:
    """The white of an array that holds an ordinary picture as floats or as wide integers."""
    white = _white_for(values)
    is_plain = values.dtype != np.uint16 and white <= 255 and not (values < _FLOAT_RANGE[0]).any()
    return white if is_plain else None


def _white_for(values: Array) -> float:
    """The least of the usual whites that holds these values."""
    high = float(values[np.isfinite(values)].max(initial=0))
    if values.dtype.kind == "f" and high <= _FLOAT_RANGE[1]:
        return 1.0
    return next((white for white in _SENSOR_WHITES if high <= white), high)
