"""Read JPEG XL. Its library gives all pixels or nothing, so the size is read here first."""

import io
import math

import pillow_jxl
from PIL import Image

from lookalike.pictures.limits import DECODED_PIXELS, check_pixels

_ASPECTS = (1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)


def read_jxl(data: bytes) -> Image.Image:
    size = _stated_size(data)
    check_pixels(*size)
    with DECODED_PIXELS.hold(8 * math.prod(size)):
        # The package's Pillow plug-in fails on Pillow 13, and would turn a picture twice.
        is_jpeg, info, pixels, profile, _ = pillow_jxl.Decoder()(data)
        if is_jpeg:
            image: Image.Image = Image.open(io.BytesIO(pixels), formats=["JPEG"])
        else:
            mode = info.mode.replace("F;16", "F")
            image = Image.frombytes(mode, (info.width, info.height), pixels)
            image.info["icc_profile"] = bytes(profile)
    image.format = "JXL"
    return image


def _stated_size(data: bytes) -> tuple[int, int]:
    """The size header, which opens the code stream, bare or in a box."""
    start = 0
    while data[start : start + 2] != b"\xff\x0a":
        length, kind = int.from_bytes(data[start : start + 4]), data[start + 4 : start + 8]
        if kind not in (b"jxlc", b"jxlp") and length < 8:
            raise ValueError("no JPEG XL code stream")
        start += {b"jxlc": 8, b"jxlp": 12}.get(kind, length)
    bits = int.from_bytes(data[start + 2 : start + 12], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (1 + take(5)) if in_eighths else 1 + take((9, 13, 18, 30)[take(2)])

    in_eighths = take(1)
    height, aspect = side(), take(3)
    return (int(height * _ASPECTS[aspect - 1]) if aspect else side()), height
