"""Mark the sheets and maps that Lookalike draws, and know them again.

A marked picture is never indexed, and it is the only kind of picture that an output may replace.
"""

import os

from PIL import ExifTags, Image

_SOFTWARE = "Lookalike"
_FORMATS_THAT_WE_DRAW = ("PNG", "JPEG", "WEBP")


def signature() -> Image.Exif:
    """Make the tags that mark a picture as ours, for `image.save(path, exif=signature())`."""
    tags = Image.Exif()
    tags[ExifTags.Base.Software] = _SOFTWARE
    return tags


def is_signed(image: Image.Image) -> bool:
    """Tell whether Lookalike drew a picture, from its header alone.

    Args:
        image: As `Image.open` gives it. Its pixels are not loaded.
    """
    block = image.info.get("exif")
    # Our block holds one tag, so a picture that was since edited or tagged is the user's own.
    ours = signature().tobytes().removeprefix(b"Exif\0\0")
    return isinstance(block, bytes) and block.removeprefix(b"Exif\0\0") == ours


def is_signed_file(path: str | os.PathLike[str]) -> bool:
    """Tell whether a regular file is a picture that Lookalike drew. False if it is unreadable."""
    try:
        with Image.open(path, formats=_FORMATS_THAT_WE_DRAW) as image:
            return is_signed(image)
    except OSError, ValueError, Image.DecompressionBombError:
        return False
