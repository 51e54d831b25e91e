"""Which files are pictures, and what reads them."""

import os
import re
from functools import cache
from importlib.util import find_spec

from lookalike.errors import UnreadablePicture

_SUFFIXES = {
    "jpeg": "jpg jpeg jpe jfif mpo",
    "png": "png apng",
    "webp": "webp",
    "avif": "avif avifs",
    "heif": "heic heif hif",
    "gif": "gif",
    "tiff": "tif tiff",
    "bmp": "bmp dib",
    "ico": "ico",
    "psd": "psd psb",
    "jpeg2000": "jp2 j2k jpf jpx j2c",
    "ppm": "ppm pgm pbm pnm",
    "svg": "svg svgz",
    "pdf": "pdf ai",
    "jxl": "jxl",
    "raw": "dng cr2 cr3 crw nef nrw arw sr2 srf raf orf rw2 pef srw rwl 3fr iiq",
}
FORMAT_OF_SUFFIX = {suffix: name for name, all_ in _SUFFIXES.items() for suffix in all_.split()}

_FILM_SUFFIXES = {"mp4": "mp4 m4v 3gp", "mov": "mov", "webm": "webm", "mkv": "mkv", "avi": "avi"}
FILM_FORMATS = tuple(_FILM_SUFFIXES)
"""Films are indexed in a pass of their own, so `format_of` does not know them."""

EXTRAS = {"raw": "rawpy", "jxl": "pillow_jxl"}
"""Formats that need an extra of the same name, and the module that the extra installs."""

_SPECIAL_TO_PILLOW = {"svg", "pdf", "raw", "heif", "jxl", "psd"}
PILLOW_FORMATS = [name.upper() for name in _SUFFIXES if name not in _SPECIAL_TO_PILLOW] + ["DIB"]
"""Pillow knows many more, some of which run outside programs. Only these are tried."""

HEAD_BYTES = 1024
"""How much of a file `format_in` needs."""

_SIGNATURES = {
    "jpeg": rb"\xff\xd8",
    "png": rb"\x89PNG",
    "svg": rb"\s*(\xef\xbb\xbf\s*|\xff\xfe|\xfe\xff\0)?<|\x1f\x8b",
    "pdf": rb"\s*%PDF-",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftyp.{0,21}avi",
    "mov": rb"....(ftypqt|moov|mdat|wide|free|skip|pnot)",
    "mp4": rb"....ftyp(iso|mp4|M4V|3g|avc1|dash|MSNV|XAVC|mmp4|FACE|NDAS|f4v)",
    "webm": rb"\x1a\x45\xdf\xa3.{0,64}webm",
    "mkv": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF....AVI ",
    "heif": rb"....ftyp",
    "jxl": rb"\xff\x0a|....JXL ",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "jpeg2000": rb"....jP  |\xff\x4f\xff\x51",
    "psd": rb"8BPS",
    "ppm": rb"P[1-6f]\s",
}


def format_in(head: bytes, name: str = "") -> str | None:
    """The format of a file that starts with `head`; None for those that Pillow alone deals with.

    The name only tells camera RAW and films from the TIFF or HEIF structure that they share.
    """
    found = next((x for x, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)
    if found == "heif" and film_format_of(name) and not re.search(rb"hei[cx]|m[is]f1", head[:64]):
        return "mp4"  # Cameras name many more brands than can be listed.
    return "raw" if found in ("tiff", "heif", None) and format_of(name) == "raw" else found


def format_of(name: str | os.PathLike[str]) -> str | None:
    """The format that a file's name claims, or None if it claims to be no picture."""
    _, dot, suffix = os.fspath(name).rpartition(".")
    return FORMAT_OF_SUFFIX.get(suffix.lower()) if dot else None


def film_format_of(name: str | os.PathLike[str]) -> str | None:
    """The format that a file's name claims, or None if it claims to be no film."""
    suffix = os.path.splitext(name)[1][1:].lower()
    return next((x for x, all_ in _FILM_SUFFIXES.items() if suffix in all_.split()), None)


@cache
def installed_extras() -> tuple[str, ...]:
    """The formats of `EXTRAS` that can be read."""
    return tuple(extra for extra, module in EXTRAS.items() if find_spec(module))


def install_command(format: str) -> str | None:
    """What to run so that `format` can be read; None if it can be already."""
    if format not in EXTRAS or format in installed_extras():
        return None
    return f'pip install ".[{format}]"'


def require_reader(format: str) -> None:
    """Refuse a file whose format needs an extra that is not installed."""
    if command := install_command(format):
        raise UnreadablePicture(f"needs an extra: run `{command}` in Lookalike's source folder")
