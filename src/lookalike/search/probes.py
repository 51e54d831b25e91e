"""Describe an example as it would look as a part of another picture."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from lookalike.arrays import Floats
from lookalike.descriptors.distances import unit
from lookalike.encoders.encoder import Encoder
from lookalike.encoders.table import DEFAULT_MODEL
from lookalike.errors import InputError
from lookalike.pictures.picture import Picture

_CANVAS, _GREY = 224, (128, 128, 128)
_SIDES = (48, 80)
"""The example is laid on the canvas with the area of a square of each of these sides."""


def probes_of(pictures: Sequence[Picture], encoder: Encoder | None) -> list[Floats]:
    """For each picture, the unit vector to look for among parts.

    A whole picture's vector also says "a drawing on white". Its parts, when it is laid small on a
    plain canvas, say only what it shows.

    Raises:
        InputError: If the encoder gives no parts.
    """
    if encoder is None or encoder.embed_parts is None:
        raise InputError(
            "this folder's model cannot look inside pictures; index it once with "
            f"--model {DEFAULT_MODEL}"
        )
    probes = []
    for picture in pictures:
        canvases, areas = zip(*(_laid_out(picture, side) for side in _SIDES), strict=True)
        parts = encoder.embed_parts(canvases)
        means = [_mean_within(*each) for each in zip(*parts, areas, strict=True)]
        probes.append(unit(np.sum(means, 0)))
    return probes


def _laid_out(picture: Picture, side: int) -> tuple[Picture, Floats]:
    """A canvas with the picture in its middle, and the box that it takes, in shares."""
    image = Image.fromarray(picture.rgb)
    if picture.alpha is not None:
        image.putalpha(Image.fromarray(picture.alpha))
        image = image.crop(image.getbbox())
    scale = min(side / (image.width * image.height) ** 0.5, _CANVAS / max(image.size))
    width, height = (max(1, round(x * scale)) for x in image.size)
    image = image.convert("RGBA").resize((width, height), Image.Resampling.LANCZOS)
    left, top = (_CANVAS - width) // 2, (_CANVAS - height) // 2
    canvas = Image.new("RGB", (_CANVAS, _CANVAS), _GREY)
    canvas.paste(image, (left, top), image)
    area = np.array([left, top, left + width, top + height]) / _CANVAS
    return Picture(np.asarray(canvas), canvas.size), area


def _mean_within(vectors: Floats, boxes: Floats, area: Floats) -> Floats:
    """The mean of the parts, each counting by how much of its box lies within the area."""
    overlap = np.minimum(boxes[:, 2:], area[2:]) - np.maximum(boxes[:, :2], area[:2])
    shares = overlap.clip(0).prod(1) / np.maximum((boxes[:, 2:] - boxes[:, :2]).prod(1), 1e-9)
    return unit((shares**2 + 1e-6) @ vectors)
