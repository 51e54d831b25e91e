"""Open a raster file, and shrink it without ever holding a second full-size copy."""

import hashlib
import io
from typing import IO

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from lookalike.errors import UnreadablePicture
from lookalike.pictures import formats, tones
from lookalike.pictures.limits import DECODED_PIXELS, MAX_PIXELS, check_pixels

_STRIP_PIXELS = 4_000_000
_END_OF_JPEG = b"\xff\xd9"
_WIDTH, _HEIGHT, _BITS, _PHOTOMETRIC, _ORIENTATION = 256, 257, 258, 262, 274

# Pillow's own guard would refuse a 200-megapixel phone photo.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def open_raster(stream: IO[bytes], head: bytes) -> Image.Image:
    """Read the header. The pixels follow on `load`."""
    if head.startswith(b"\xff\x0a") or head[4:8] == b"JXL ":
        formats.require_reader("jxl")
        from lookalike.pictures.jxl import read_jxl

        return read_jxl(stream.read())
    if head.startswith(b"\xff\xd8"):
        # With an end marker, libjpeg shows what there is of a file cut short, as viewers do.
        stream = io.BytesIO(stream.read() + _END_OF_JPEG)
    try:
        if formats.format_in(head) == "heif":
            from pillow_heif import HeifImageFile  # Not registered: that is the host's choice.

            image: Image.Image = HeifImageFile(stream)
        else:
            image = Image.open(stream, formats=formats.PILLOW_FORMATS)
    except Image.DecompressionBombError:
        raise UnreadablePicture(f"over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        if head.startswith((b"II*\0", b"MM\0*")):
            return _open_deep_tiff(stream)
        raise UnreadablePicture("not a picture in a known format, or damaged") from None
    check_pixels(*image.size)
    if _is_dim_deep_colour(image, head):
        return _read_deep(stream, image.size, image.getexif())
    return image


def _is_dim_deep_colour(image: Image.Image, head: bytes) -> bool:
    """Whether this is 16-bit RGB that uses 12 bits, of which Pillow would keep four."""
    if image.mode != "RGB":
        return False
    deep_png = image.format == "PNG" and head[24] == 16
    if not deep_png and 16 not in getattr(image, "tag_v2", {}).get(_BITS, ()):
        return False
    with DECODED_PIXELS.hold(image.width * image.height):
        return not any(any(image.histogram()[band + 16 : band + 256]) for band in (0, 256, 512))


def _open_deep_tiff(stream: IO[bytes]) -> Image.Image:
    """Pillow has no mode for floating-point colour; OpenCV reads it."""
    stream.seek(0)
    tags = Image.Exif()
    tags.load_from_fp(stream)
    if _WIDTH not in tags or _HEIGHT not in tags:
        raise UnreadablePicture("a damaged TIFF file")
    return _read_deep(stream, (tags[_WIDTH], tags[_HEIGHT]), tags)


def _read_deep(stream: IO[bytes], size: tuple[int, int], tags: Image.Exif) -> Image.Image:
    check_pixels(*size)
    stream.seek(0)
    with DECODED_PIXELS.hold(8 * size[0] * size[1]):
        # OpenCV turns the picture upright itself.
        flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR_RGB
        values = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), flags)
        if values is None:
            raise UnreadablePicture("a damaged or unusual TIFF file")
        image = tones.array_to_image(values)
    image.format = "TIFF" if _PHOTOMETRIC in tags else "PNG"
    return image


def orientation_of(image: Image.Image) -> int:
    """The EXIF orientation that is still to be applied to a loaded image."""
    try:
        return int(image.getexif().get(_ORIENTATION, 1))
    except (SyntaxError, ValueError, TypeError, OSError):
        return 1  # Damaged metadata is no reason to lose the picture.


def shrink(image: Image.Image, factor: int) -> tuple[Image.Image, bytes]:
    """An 8-bit RGB, RGBA, CMYK or LAB image reduced by `factor`, and a hash of all its pixels."""
    width, height = image.size
    mode = image.mode if image.mode in ("CMYK", "LAB") else "RGB"
    mode = "RGBA" if image.has_transparency_data else mode
    levels = tones.tone_range(np.asarray(image)) if tones.is_deep(image) else None
    digest = hashlib.sha256(f"{width}x{height}".encode())
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    step = max(1, _STRIP_PIXELS // width // factor) * factor
    for top in range(0, height, step):
        strip = image.crop((0, top, width, min(height, top + step))) if step < height else image
        if levels:
            values = np.asarray(strip)
            digest.update(values.tobytes())
            strip = Image.fromarray(tones.to_bytes(values, *levels))
        strip = strip if strip.mode == mode else strip.convert(mode)
        is_opaque = mode == "RGBA" and strip.getchannel("A").getextrema() == (255, 255)
        digest.update((strip.convert("RGB") if is_opaque else strip).tobytes())  # As RGB would.
        small.paste(strip.reduce(factor) if factor > 1 else strip, (0, top // factor))
    return small, digest.digest()
