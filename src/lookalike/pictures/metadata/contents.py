"""What was found in a file's headers, before it is interpreted."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from PIL.ExifTags import IFD, Base

from lookalike.pictures.metadata.iptc import iptc_fields
from lookalike.pictures.metadata.xmp import xmp_properties
from lookalike.pictures.structure.tiff import TiffStructure

_LAYOUT_TAGS = {
    *range(Base.NewSubfileType, Base.DocumentName),
    *range(Base.StripOffsets, Base.PageName),
    *range(Base.Predictor, Base.XMLPacket),
    Base.ResolutionUnit,
    IFD.Exif,
    IFD.GPSInfo,
    IFD.Interop,
}
"""Tags that tell how pixels and tags are stored, and nothing about the picture."""


@dataclass
class Contents:
    """The readers of the containers fill this in. One broken block does not spoil the others.

    Attributes:
        exif: The tags of the main directory and of the EXIF directory, by number.
        gps: The tags of the GPS directory, by number.
        xmp: Properties by their usual prefix and name, such as "dc:title".
        iptc: Fields by the number of their data set.
        text: The format's own fields, by PNG's names: "Title", "Description" and so on.
    """

    exif: dict[int, Any] = field(default_factory=dict)
    gps: dict[int, Any] = field(default_factory=dict)
    xmp: dict[str, list[str]] = field(default_factory=dict)
    iptc: dict[int, list[bytes]] = field(default_factory=dict)
    text: dict[str, str] = field(default_factory=dict)
    bit_depth: int = 8
    frames: int = 1
    duration: float | None = None
    has_film: bool = False
    has_gain_map: bool = False
    is_damaged: bool = False
    _packets: bytes = b""

    def add_exif(self, block: bytes | IO[bytes]) -> None:
        """Add an EXIF block, or the tags of a TIFF file, which has the same structure."""
        if isinstance(block, bytes):
            block = io.BytesIO(block.removeprefix(b"Exif\0\0"))
        with suppress(Exception):
            tiff = TiffStructure(block)
            main = tiff.directory(tiff.first)
            self.exif.update(main)
            for pointer, tags in ((IFD.Exif, self.exif), (IFD.GPSInfo, self.gps)):
                if isinstance(offset := main.get(pointer), int):
                    tags.update(tiff.directory(offset))

    def add_xmp(self, packet: bytes) -> None:
        """Add an XMP packet."""
        self._packets += packet.strip()
        self.xmp = xmp_properties(packet) | self.xmp

    def add_iptc(self, block: bytes) -> None:
        """Add a block of IPTC data sets."""
        self.iptc = iptc_fields(block) | self.iptc

    def digest(self) -> bytes:
        """A hash of all the metadata, wherever in the file it lies; empty if there is none."""
        exif = {tag: value for tag, value in self.exif.items() if tag not in _LAYOUT_TAGS}
        text = {key: value for key, value in self.text.items() if value}
        parts = [sorted(tags.items()) for tags in (exif, self.gps, self.iptc, text)]
        if not any(parts) and not self._packets:
            return b""
        return hashlib.sha256(ascii([parts, self._packets]).encode()).digest()[:16]
