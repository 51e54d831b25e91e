"""Decode a file, bytes, a Pillow image or an array into the canonical picture."""

import hashlib
import io
import math
import os
import stat
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image, JpegImagePlugin

from lookalike.arrays import Array
from lookalike.errors import InputError, LookalikeError, UnreadablePicture
from lookalike.pictures import formats, raster, tones
from lookalike.pictures.limits import DECODED_PIXELS, check_bytes, check_pixels
from lookalike.pictures.picture import WORKING_SIZE, Picture, Region, fitted

Source = str | os.PathLike[str] | bytes | Image.Image | Array

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_MARKUP = (b"<", b"\xef\xbb\xbf<", b"\xff\xfe<", b"\xfe\xff\0<", b"\x1f\x8b")
_REGION_RENDER_SIZE = 2048


def decode(source: Source, region: Region | None = None, side: int = WORKING_SIZE) -> Picture:
    """The canonical picture of `source`, or of one region of it, at most `side` pixels long."""
    if isinstance(source, bytes):
        check_bytes(len(source))
        return decode_stream(io.BytesIO(source), region=region, side=side)
    if isinstance(source, str | os.PathLike):
        with open_file(source) as stream:
            return decode_stream(stream, os.fspath(source), region, side)
    if isinstance(source, np.ndarray):
        source = _checked_image(source)
    if not isinstance(source, Image.Image):
        kind = type(source).__name__
        raise InputError(f"an example is a path, bytes, a PIL image or an array, not {kind}")
    check_pixels(*source.size)
    return _from_image(source, region, side)


def open_file(path: str | os.PathLike[str]) -> io.BufferedReader:
    """Open a regular file of an allowed size. Opening a named pipe would block for ever."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadablePicture("not a regular file")
        check_bytes(status.st_size)
        return open(path, "rb")
    except OSError as error:
        raise UnreadablePicture((error.strerror or "cannot be opened").lower()) from None


def decode_stream(
    stream: IO[bytes], name: str = "", region: Region | None = None, side: int = WORKING_SIZE
) -> Picture:
    """Decode by content. `name` only tells camera RAW from the TIFF that it is built on."""
    try:
        return _decode(stream, name, region, side)
    except (LookalikeError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Decoders raise anything; a Rust panic is no Exception.
        detail = " ".join(str(error).split()) or type(error).__name__
        raise UnreadablePicture(f"damaged or unsupported: {detail[:160]}") from error


def _decode(stream: IO[bytes], name: str, region: Region | None, side: int) -> Picture:
    head = stream.read(1024)
    stream.seek(0)
    render_side = max(side, _REGION_RENDER_SIZE) if region else side
    if head.lstrip().startswith(_MARKUP):
        from lookalike.pictures.svg import render_svg

        format, (image, size) = "svg", render_svg(stream, render_side)
    elif head.lstrip().startswith(b"%PDF-"):
        from lookalike.pictures.pdf import render_pdf

        format, (image, size) = "pdf", render_pdf(stream, render_side)
    elif formats.format_of(name) == "raw" and not head.startswith((b"\xff\xd8", b"\x89PNG")):
        formats.require_reader("raw")
        from lookalike.pictures.raw import develop_raw

        format, (image, size) = "raw", develop_raw(stream)
    else:
        return _decode_raster(stream, head, region, side)
    return replace(_from_image(image, region, side, size), format=format, pixel_hash=b"")


def _decode_raster(stream: IO[bytes], head: bytes, region: Region | None, side: int) -> Picture:
    with raster.open_raster(stream, head) as image:
        format = (image.format or "").lower()
        format = {"mpo": "jpeg", "dib": "bmp"}.get(format, format)
        holds_more = format == "psd" or getattr(image, "is_animated", False)
        size = image.size
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            longest = max(region.width, region.height) if region else max(size)
            image.draft(None, fitted(size, math.ceil(max(size) * side / max(1, longest))))
        drafted = image.size != size
        # A progressive JPEG needs all its coefficients in memory, at whatever scale it is read.
        cost = math.prod(size if image.info.get("progressive") else image.size)
        with DECODED_PIXELS.hold(cost):
            picture = _from_image(image, region, side, size if drafted else None)
            image.close()
        pixel_hash = b"" if holds_more else picture.pixel_hash
        if drafted and pixel_hash:
            # Only coarse pixels were seen, so the length of the compressed data must match too.
            metadata = sum(len(data) + 4 for _, data in getattr(image, "applist", ()))
            length = stream.seek(0, os.SEEK_END) - metadata
            pixel_hash = hashlib.sha256(pixel_hash + str(length).encode()).digest()
    return replace(picture, format=format, pixel_hash=pixel_hash)


def _from_image(
    image: Image.Image, region: Region | None, side: int, size: tuple[int, int] | None = None
) -> Picture:
    """`size` is the original's, where `image` was read or rendered at another."""
    image.load()
    orientation = raster.orientation_of(image)
    width, height = size or image.size
    zoom = max(image.size) / max(width, height)
    if orientation in (5, 6, 7, 8):
        width, height = height, width
    area = _clipped(region, width, height) if region else Region(0, 0, width, height)
    longest = max(area.width, area.height) * zoom
    small, pixel_hash = raster.shrink(image, max(1, int(longest / side / 2)))
    if orientation in _TURNS:
        small = small.transpose(_TURNS[orientation])
    across, down = small.width / width, small.height / height
    right, bottom = (area.x + area.width) * across, (area.y + area.height) * down
    box = (area.x * across, area.y * down, min(right, small.width), min(bottom, small.height))
    target = fitted((area.width, area.height), max(1, min(side, round(longest))))
    if region or target != small.size:
        small = small.resize(target, Image.Resampling.BICUBIC, box)
    alpha = small.getchannel("A") if small.mode == "RGBA" else None
    colour = tones.to_srgb(small.convert("RGB") if alpha else small, image.info.get("icc_profile"))
    if alpha is not None and alpha.getextrema() == (255, 255):
        alpha = None
    rgb = np.asarray(colour if alpha is None else tones.flatten(colour, alpha))
    # The working pixels add what the stored ones do not say: orientation and colour profile.
    pixel_hash = b"" if region else hashlib.sha256(pixel_hash + rgb[::3].tobytes()).digest()
    opacity = None if alpha is None else np.asarray(alpha)
    return Picture(rgb, (area.width, area.height), opacity, pixel_hash=pixel_hash)


def _clipped(region: Region, width: int, height: int) -> Region:
    left, top = max(0, region.x), max(0, region.y)
    right, bottom = min(width, region.x + region.width), min(height, region.y + region.height)
    if right <= left or bottom <= top:
        shown = ",".join(map(str, region))
        raise InputError(f"the region {shown} holds none of the {width} x {height} picture")
    return Region(left, top, right - left, bottom - top)


def _checked_image(values: Array) -> Image.Image:
    shaped = values.ndim == 2 or (values.ndim == 3 and values.shape[2] in (1, 3, 4))
    if not shaped or not values.size or values.dtype.kind not in "buif":
        raise UnreadablePicture(
            "an array must hold numbers, shaped (height, width) or (height, width, 3 or 4); "
            f"this one is {values.dtype} {values.shape}"
        )
    return tones.array_to_image(values)
