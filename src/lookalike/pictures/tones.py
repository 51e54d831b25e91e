"""Apply colour profiles, and lay transparent pictures on a ground."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

_LIGHT = 224
"""A colour whose darkest channel is above this is hard to see on white."""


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
    except OSError, ImageCms.PyCMSError:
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
