"""What a decoder is asked for, what it gives, and how that becomes the canonical picture."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from lookalike.errors import InputError, UnreadablePicture
from lookalike.pictures import tones
from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.picture import Picture, Region, fitted, longer_side

STRIP_PIXELS = 4_000_000
"""Large pictures are converted in strips, so that no second full-size copy is held."""

_REGION_RENDER_SIZE = 2048
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Request(NamedTuple):
    """The arguments of `decode`, with any number of pages."""

    pages: Sequence[int]
    region: Region | None
    side: int
    time: float | None = None

    def page_indices(self, count: int) -> list[int]:
        """The pages counted from 0, in a file that has `count` of them."""
        for page in self.pages:
            if not 1 <= page <= count:
                raise UnreadablePicture(f"there is no page {page}; the file has {count}")
        return [page - 1 for page in self.pages]

    def needed_side(self, size: tuple[int, int]) -> int:
        """How long the whole of a picture of this size must be read to serve the request."""
        area = (max(1, self.region.width), max(1, self.region.height)) if self.region else size
        return math.ceil(max(size) * longer_side(area, self.side) / max(area))

    def render_side(self, size: tuple[float, float]) -> int:
        """How long to draw a vector picture of this shape."""
        return longer_side(size, max(self.side, _REGION_RENDER_SIZE) if self.region else self.side)


@dataclass(frozen=True)
class Raster:
    """One page as its decoder gives it.

    Attributes:
        image: Loaded, with 8 bits a channel or fewer, at any scale.
        format: The file's format in lower case.
        size: The size of the original, before it is turned upright.
        orientation: The EXIF orientation that is still to be applied.
        profile: The ICC profile that is still to be applied.
        coding: What the colours mean, where there is no profile.
        unseen: Stands in the pixel hash for what the file holds and `image` does not show.
            None where nothing can: the picture then has no pixel hash.
    """

    image: Image.Image
    format: str
    size: tuple[int, int]
    orientation: int = 1
    profile: bytes | None = None
    coding: Coding = SRGB
    unseen: bytes | None = b""


def to_picture(raster: Raster, request: Request) -> Picture:
    """Turn upright, cut out the region, reduce, convert to sRGB and lay on a ground."""
    region = request.region
    width, height = raster.size[::-1] if raster.orientation in (5, 6, 7, 8) else raster.size
    area = _clipped(region, width, height) if region else Region(0, 0, width, height)
    size = area.width, area.height
    longest = max(size) * (max(raster.image.size) / max(width, height))
    side = longer_side(size, request.side)
    small, digest = _shrunk(raster.image, max(1, int(longest / side / 2)))
    if raster.orientation in _TURNS:
        small = small.transpose(_TURNS[raster.orientation])
    across, down = small.width / width, small.height / height
    right, bottom = (area.x + area.width) * across, (area.y + area.height) * down
    box = (area.x * across, area.y * down, min(right, small.width), min(bottom, small.height))
    target = fitted(size, max(1, min(side, round(longest))))
    if region or target != small.size:
        small = small.resize(target, Image.Resampling.BICUBIC, box)
    alpha = small.getchannel("A") if small.mode == "RGBA" else None
    colour = _in_srgb(small.convert("RGB") if alpha else small, raster)
    if alpha is not None and alpha.getextrema() == (255, 255):
        alpha = None
    rgb = np.asarray(colour if alpha is None else tones.flatten(colour, alpha))
    # The working pixels add what the stored ones do not say: orientation and colour profile.
    digest = hashlib.sha256(digest + rgb[::3].tobytes()).digest()
    if raster.unseen:
        digest = hashlib.sha256(digest + raster.unseen).digest()
    pixel_hash = b"" if region or raster.unseen is None else digest
    opacity = None if alpha is None else np.asarray(alpha)
    return Picture(rgb, size, opacity, raster.format, pixel_hash)


def _clipped(region: Region, width: int, height: int) -> Region:
    left, top = max(0, region.x), max(0, region.y)
    right, bottom = min(width, region.x + region.width), min(height, region.y + region.height)
    if right <= left or bottom <= top:
        shown = ",".join(map(str, region))
        raise InputError(f"the region {shown} holds none of the {width} x {height} picture")
    return Region(left, top, right - left, bottom - top)


def _shrunk(image: Image.Image, factor: int) -> tuple[Image.Image, bytes]:
    """An RGB, RGBA, CMYK or LAB image reduced by `factor`, and a hash of all its pixels."""
    width, height = image.size
    mode = image.mode if image.mode in ("CMYK", "LAB") else "RGB"
    mode = "RGBA" if image.has_transparency_data else mode
    digest = hashlib.sha256(f"{width}x{height}".encode())
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    step = max(1, STRIP_PIXELS // width // factor) * factor
    for top in range(0, height, step):
        strip = image.crop((0, top, width, min(height, top + step))) if step < height else image
        strip = strip if strip.mode == mode else strip.convert(mode)
        is_opaque = mode == "RGBA" and strip.getchannel("A").getextrema() == (255, 255)
        digest.update((strip.convert("RGB") if is_opaque else strip).tobytes())  # As RGB would.
        small.paste(strip.reduce(factor) if factor > 1 else strip, (0, top // factor))
    return small, digest.digest()


def _in_srgb(image: Image.Image, raster: Raster) -> Image.Image:
    if raster.coding == SRGB or image.mode != "RGB":
        return tones.to_srgb(image, raster.profile)
    values = raster.coding.to_srgb(np.asarray(image, np.float32) / 255)
    return Image.fromarray(np.rint(values * 255).astype(np.uint8))
