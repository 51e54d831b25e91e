"""What Paik's method sees of one picture: its edges, their counts on rays, and its histograms."""

import base64
import os
from dataclasses import dataclass

import cv2
import numpy as np

from lookalike.arrays import Pixels
from lookalike.descriptors.rays import count_on_rays, edge_map
from lookalike.pictures.picture import Region
from lookalike.pictures.pool import decode_in_worker
from lookalike.pictures.preview import encode_jpeg
from lookalike.records import Record

_VIEW_SIDE = 1280
_BINS = 64


@dataclass(frozen=True)
class Details(Record):
    """One picture, for plotting.

    Attributes:
        width, height: Of the upright original, or of the region.
        view: The picture at up to 1,280 pixels, as a data URL.
        edges: The edge map, as a data URL.
        rays: The edge pixels on each of the eight rays.
        histograms: For red, green, blue and grey, the shares of 64 bins from dark to light.
    """

    width: int
    height: int
    view: str
    edges: str
    rays: list[int]
    histograms: dict[str, list[float]]


def details_of(file: os.PathLike[str] | bytes, region: Region | None = None) -> Details:
    """Measure a file, or a region of it.

    Raises:
        UnreadablePicture: It cannot be decoded.
    """
    picture = decode_in_worker(file, region, _VIEW_SIDE)
    edges = edge_map(picture)
    drawing = cv2.imencode(".png", np.where(edges, 0, 255).astype(np.uint8))[1]
    channels = zip(("red", "green", "blue"), cv2.split(picture.rgb), strict=True)
    return Details(
        *picture.size,
        view=_data_url("jpeg", encode_jpeg(picture.rgb)),
        edges=_data_url("png", drawing.tobytes()),
        rays=count_on_rays(edges).astype(int).tolist(),
        histograms={name: _shares(x) for name, x in (*channels, ("grey", picture.grey))},
    )


def _shares(channel: Pixels) -> list[float]:
    counts = cv2.calcHist([channel], [0], None, [_BINS], [0, 256]).ravel()
    return [round(float(count) / channel.size, 5) for count in counts]


def _data_url(format: str, data: bytes) -> str:
    return f"data:image/{format};base64,{base64.b64encode(data).decode()}"
