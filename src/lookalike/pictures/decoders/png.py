"""Read PNG: at its full depth, in its tagged colours, and as leniently as viewers do."""

import io
import zlib
from collections.abc import Iterator
from typing import IO

from PIL import Image
from PIL.ExifTags import Base
from PIL.PngImagePlugin import PngImageFile

from lookalike.pictures import deep
from lookalike.pictures.colours import SRGB, SRGB_PRIMARIES, Coding
from lookalike.pictures.decoders.pillow import frames
from lookalike.pictures.limits import MAX_FILE_BYTES, check_pixels
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.raster import Raster, Request
from lookalike.pictures.structure.chunks import png_chunks

_PIXEL_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"fdAT", b"IEND"}
_DISPLAY_CHUNKS = {b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"eXIf", b"acTL", b"fcTL"}
_DEPTH_OFFSET = 24


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """A PNG, or the frames of an animated one."""
    done = 0
    try:
        for raster in _read(stream, request, is_cut_short=False):
            yield raster
            done += 1
    except OSError, SyntaxError, ValueError, RuntimeError:
        rest = request._replace(pages=request.pages[done:])
        is_cut_short = read_container(stream).is_damaged
        yield from _read(_without_metadata(stream), rest, is_cut_short)


def coding_of(image: Image.Image, stream: IO[bytes]) -> Coding:
    """What the chunks say of the colours, in their order of precedence. This moves the stream."""
    for chunk in png_chunks(stream):
        if chunk.kind == b"cICP" and chunk.length == 4:
            primaries, transfer, _, is_full_range = chunk.read(stream)
            return Coding.of_cicp(primaries, transfer, not is_full_range)
        if chunk.kind == b"IDAT":
            break
    if image.info.get("icc_profile") or "srgb" in image.info or not image.info.get("gamma"):
        return SRGB
    return Coding.of_gamma(1 / image.info["gamma"], image.info.get("chromaticity", SRGB_PRIMARIES))


def _read(stream: IO[bytes], request: Request, is_cut_short: bool) -> Iterator[Raster]:
    stream.seek(0)
    is_deep = stream.read(_DEPTH_OFFSET + 1).endswith(b"\x10")
    stream.seek(0)
    image = PngImageFile(stream)
    check_pixels(*image.size)
    coding = coding_of(image, stream)
    if not is_deep or image.is_animated or is_cut_short:
        yield from frames(image, request, "png", coding, is_cut_short)
        return
    import imagecodecs  # Pillow would keep only the upper 8 bits of colour.

    orientation = read_container(stream).exif.get(Base.Orientation, 1)
    profile = image.info.get("icc_profile") if coding == SRGB else None
    white = 65535 if profile or coding != SRGB else None
    samples = deep.Samples(imagecodecs.png_decode(stream.read()), white, profile, coding)
    for _ in request.page_indices(1):
        yield deep.to_raster(samples, request, "png", orientation)


def _without_metadata(stream: IO[bytes]) -> IO[bytes]:
    """Only the chunks that the picture needs, without those whose checksum is wrong."""
    parts = [b"\x89PNG\r\n\x1a\n"]
    for chunk in png_chunks(stream):
        if chunk.kind in _PIXEL_CHUNKS | _DISPLAY_CHUNKS:
            data = chunk.read(stream, MAX_FILE_BYTES)
            checksum = stream.read(4)
            is_sound = checksum == zlib.crc32(data, zlib.crc32(chunk.kind)).to_bytes(4)
            if is_sound or chunk.kind in _PIXEL_CHUNKS:
                parts += [chunk.length.to_bytes(4), chunk.kind, data, checksum]
    return io.BytesIO(b"".join(parts))
