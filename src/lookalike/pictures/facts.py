"""What a file says about itself: when, where and with what it was taken, and what it holds."""

import io
import os
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from lookalike.pictures.metadata import values
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.opening import open_file
from lookalike.pictures.picture import DECODER_VERSION

FACTS_VERSION = 1
"""Raise it when a file would give other facts. They are then read again, without the pixels."""


@dataclass(frozen=True)
class Facts:
    """What a file says about itself. A zero, absurd or broken value counts as absent.

    Attributes:
        taken: The time of capture on the local clock, without a time zone.
        camera: Maker and model, such as "Canon EOS 6D".
        latitude: Degrees north; south is negative. None exactly when `longitude` is.
        longitude: Degrees east; west is negative.
        bit_depth: Bits of one channel, as stored. Camera RAW counts as 16.
        frames: Pages of a document, or frames of an animation or film. Thumbnails do not count.
        duration: A film's length in seconds.
        has_film: A film is embedded, as in a motion photo.
        has_gain_map: A gain map is embedded, which makes it HDR on screens that can show that.
        is_damaged: The file is cut short.
        has_camera_metadata: It names a camera or holds exposure settings.
        title: The title in its metadata, or "".
        caption: The description in its metadata, or "".
        keywords: The keywords in its metadata, each once.
        metadata_hash: Equal for files with the same EXIF, XMP, IPTC and text; empty without any.
        decoder: The `DECODER_VERSION` that read the file.
    """

    taken: datetime | None = None
    camera: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    bit_depth: int = 8
    frames: int = 1
    duration: float | None = None
    has_film: bool = False
    has_gain_map: bool = False
    is_damaged: bool = False
    has_camera_metadata: bool = False
    title: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    metadata_hash: bytes = b""
    decoder: int = DECODER_VERSION

    @property
    def words(self) -> str:
        """Title, caption and keywords, one to a line."""
        return "\n".join(text for text in (self.title, self.caption, *self.keywords) if text)


def read_facts(source: str | os.PathLike[str] | bytes | IO[bytes], name: str = "") -> Facts:
    """Read a file's facts from its headers, without decoding any pixels.

    Args:
        source: A path, the file's bytes, or a binary stream that can seek.
        name: The name of the file that bytes or a stream came from. It tells RAW from TIFF.

    Returns:
        The facts that could be read. Broken metadata and unknown content are no error.

    Raises:
        UnreadablePicture: A path cannot be opened.
    """
    if isinstance(source, str | os.PathLike):
        with open_file(source) as stream:
            return read_facts(stream, os.fspath(source))
    contents = read_container(io.BytesIO(source) if isinstance(source, bytes) else source, name)
    latitude, longitude = values.position(contents) or (None, None)
    camera = values.camera(contents)
    return Facts(
        taken=values.time_taken(contents),
        camera=camera,
        latitude=latitude,
        longitude=longitude,
        bit_depth=contents.bit_depth if 1 <= contents.bit_depth <= 64 else 8,
        frames=max(1, contents.frames),
        duration=contents.duration,
        has_film=contents.has_film,
        has_gain_map=contents.has_gain_map,
        is_damaged=contents.is_damaged,
        has_camera_metadata=camera is not None or values.has_exposure(contents),
        title=values.title(contents),
        caption=values.caption(contents),
        keywords=values.keywords(contents),
        metadata_hash=contents.digest(),
    )
