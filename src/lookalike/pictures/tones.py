"""Bring any bit depth and colour space to 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from lookalike.arrays import Array, Pixels

_LIGHT = 224
"""A colour whose darkest channel is above this is hard to see on white."""


def is_deep(image: Image.Image) -> bool:
    return image.mode == "F" or image.mode.startswith("I")


def tone_range(values: Array) -> tuple[float, float]:
    """The values that mean black and white in data of more than 8 bits.

    No header says that 16-bit words hold 12 bits, so the brightest value decides.
    """
    floating = values.dtype.kind == "f"
    finite = values[np.isfinite(values)] if floating else values
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    if floating and low >= -0.1 and high <= 1.5:
        return 0.0, 1.0
    for white in (255.0, 4095.0, 65535.0):
        if low >= 0 and high <= white:
            return 0.0, white
    return low, max(high, low + 1e-9)


def to_bytes(values: Array, black: float, white: float) -> Pixels:
    levels = (np.nan_to_num(values.astype(np.float32)) - black) * (255 / (white - black))
    return np.asarray(np.rint(levels.clip(0, 255)), np.uint8)


def array_to_image(values: Array) -> Image.Image:
    """An 8-bit image from a grey, RGB or RGBA array of any numeric type."""
    if values.dtype == bool:
        values = values.astype(np.uint8) * 255
    if values.dtype != np.uint8:
        colour = values[..., :3] if values.ndim == 3 else values
        values = to_bytes(values, *tone_range(colour))
    return Image.fromarray(values[..., 0] if values.shape[2:] == (1,) else values)


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """RGB from RGB, CMYK or LAB, through the file's colour profile if it has a usable one."""
    space = b"" if profile is None else profile[16:20]
    if profile and image.mode != "LAB" and space in (b"RGB ", b"CMYK", b"GRAY"):
        source = image.convert("L") if space == b"GRAY" else image
        if transform := _transform(profile, source.mode):
            return transform.apply(source)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(source, srgb, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None  # Viewers ignore a broken profile too.


def flatten(rgb: Image.Image, alpha: Image.Image) -> Image.Image:
    """Lay a drawing on white, or on black if next to none of it would show on white."""
    opacity = np.asarray(alpha)
    red, green, blue = (np.asarray(band) for band in rgb.split())
    dark = np.minimum(np.minimum(red, green), blue) < _LIGHT
    vanishes = opacity[dark].sum() < 0.01 * opacity.sum()
    flat = Image.new("RGB", rgb.size, "black" if vanishes else "white")
    flat.paste(rgb, mask=alpha)
    return flat
