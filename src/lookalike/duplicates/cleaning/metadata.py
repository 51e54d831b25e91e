"""What a file says beside its pixels, and whether another file says all of that too.

`pictures.facts` picks out what it understands and passes over the rest. Here the unknown counts
as much as the known, and what cannot be read keeps a file.
"""

import errno
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from PIL import ExifTags, Image, IptcImagePlugin

from lookalike.duplicates.cleaning.refusals import Refusal
from lookalike.pictures.facts import read_facts
from lookalike.pictures.formats import format_of

Entry = tuple[str, str]
"""A name and its value."""

_READ_BY_PILLOW = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM"]

# These say how the pixels are stored or which program stored them, so every copy has its own.
_ABOUT_THE_ENCODING = frozenset(
    {
        "NewSubfileType", "SubfileType", "ImageWidth", "ImageLength", "BitsPerSample",
        "Compression", "PhotometricInterpretation", "FillOrder", "StripOffsets", "Orientation",
        "SamplesPerPixel", "RowsPerStrip", "StripByteCounts", "XResolution", "YResolution",
        "PlanarConfiguration", "ResolutionUnit", "Software", "ProcessingSoftware", "Predictor",
        "WhitePoint", "PrimaryChromaticities", "ColorMap", "TileWidth", "TileLength",
        "TileOffsets", "TileByteCounts", "ExtraSamples", "SampleFormat", "JPEGTables",
        "JpegIFOffset", "JpegIFByteCount", "YCbCrCoefficients", "YCbCrSubSampling",
        "YCbCrPositioning", "ReferenceBlackWhite", "InterColorProfile", "ExifOffset", "GPSInfo",
        "XMLPacket", "ExifInteroperabilityOffset", "ExifVersion", "FlashPixVersion", "ColorSpace",
        "ComponentsConfiguration", "CompressedBitsPerPixel", "ExifImageWidth", "ExifImageHeight",
        "GPSVersionID", "PixelXDimension", "PixelYDimension", "ImageHeight", "CreatorTool",
        "ModifyDate", "MetadataDate", "DocumentID", "InstanceID", "OriginalDocumentID", "format",
        "ColorMode", "ICCProfile", "date:create", "date:modify", "date:timestamp",
        "XML:com.adobe.xmp", "Raw profile type exif",
    }
)  # fmt: skip
_KNOWN_SEGMENTS = {"APP0", "APP1", "APP2", "APP12", "APP13", "APP14", "COM"}
"""The parts of a JPEG that Pillow has interpreted, or that concern the encoding."""
_PHOTOSHOP_PATHS = range(2000, 2998)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_USERS_ATTRIBUTE = re.compile(
    r"user\.(?!DOSATTRIB|DosStream|SAMBA|com\.dropbox\.|rsync\.)"
    r"|com\.apple\.metadata:(_kMDItemUserTags|kMDItemFinderComment|kMDItemStarRating)"
)


def check_nothing_is_lost(spare: Path, kept: Path, same_bytes: bool) -> None:
    """Refuse a spare file that has tags, comments or other metadata that the kept one lacks."""
    lost = attributes_of(spare) - attributes_of(kept)
    if not same_bytes:
        own = _embedded(spare)
        if own is None:
            raise Refusal("it may hold more than a picture, and its metadata cannot be compared")
        lost |= own - (_embedded(kept) or set()) if own else set()
    if lost:
        first, *others = sorted({name for name, _ in lost})
        more = f" and {len(others)} more" if others else ""
        raise Refusal(f"it has metadata that the kept file lacks ({first}{more})")


def attributes_of(path: Path) -> set[Entry]:
    """List the tags, ratings and comments that a file manager keeps in extended attributes."""
    if sys.platform == "win32":
        return set()
    if sys.platform == "darwin":
        from xattr import getxattr, listxattr
    else:
        from os import getxattr, listxattr

    try:
        names = filter(_USERS_ATTRIBUTE.match, listxattr(str(path)))
        return {(name, repr(getxattr(str(path), name))) for name in names}
    except OSError as error:
        if error.errno == errno.ENOTSUP:
            return set()
        raise


def _embedded(path: Path) -> set[Entry] | None:
    """None for a file whose metadata we cannot list, such as a PDF, a PSD or a film."""
    try:
        entries = set(_of_heif(path) if format_of(path) == "heif" else _of_raster(path))
        entries.update(_of_facts(path))
    except Exception:  # Parsers raise all kinds on damaged metadata, and all mean the same.
        return None
    names = {name for name, _ in entries}
    # Beside a time of capture, DateTime only says when the file was last saved.
    ignored = _ABOUT_THE_ENCODING | ({"DateTime"} if "DateTimeOriginal" in names else set())
    return {(name, value) for name, value in entries if name not in ignored and value}


def _of_facts(path: Path) -> Iterator[Entry]:
    facts = read_facts(path)
    yield "an embedded film", "yes" * facts.has_film
    yield "a gain map", "yes" * facts.has_gain_map
    yield "pages or frames", str(facts.frames) * (facts.frames > 1)
    yield "bit depth", str(facts.bit_depth) * (facts.bit_depth > 8)


def _of_raster(path: Path) -> Iterator[Entry]:
    with Image.open(path, formats=_READ_BY_PILLOW) as image:
        texts = getattr(image, "text", {})  # This also reads the chunks after a PNG's pixels.
        yield from ((name, _text(value)) for name, value in texts.items())
        yield from _of_exif(image.getexif())
        yield from _of_xmp(image.info.get("xmp"))
        yield "Comment", _text(image.info.get("comment", ""))
        for (record, number), value in (IptcImagePlugin.getiptcinfo(image) or {}).items():
            for item in value if isinstance(value, list) else [value]:
                yield f"IPTC {record}:{number}", _text(item)
        for resource, block in image.info.get("photoshop", {}).items():
            if resource in _PHOTOSHOP_PATHS:
                yield "a clipping path", _text(block)
        for name, segment in getattr(image, "applist", ()):
            if name not in _KNOWN_SEGMENTS or segment.startswith(b"http://ns.adobe.com/xmp/ext"):
                yield name, _text(segment)


def _of_heif(path: Path) -> Iterator[Entry]:
    import pillow_heif

    info, exif = pillow_heif.open_heif(path).info, Image.Exif()
    exif.load(info.get("exif") or b"")
    yield from _of_exif(exif)
    yield from _of_xmp(info.get("xmp"))
    yield from ((block["type"], _text(block["data"])) for block in info.get("metadata", ()))


def _of_exif(exif: Image.Exif) -> Iterator[Entry]:
    tables = [
        (ExifTags.TAGS, exif),
        (ExifTags.TAGS, exif.get_ifd(ExifTags.IFD.Exif)),
        (ExifTags.GPSTAGS, exif.get_ifd(ExifTags.IFD.GPSInfo)),
    ]
    for names, tags in tables:
        yield from ((names.get(tag, f"EXIF {tag}"), _text(value)) for tag, value in tags.items())


def _of_xmp(packet: bytes | str | None) -> Iterator[Entry]:
    """Each property with each of its values, whether it is written as an element or not."""
    if not packet:
        return
    root = ElementTree.fromstring(_text(packet))
    for description in root.iter(f"{_RDF}Description"):
        for name, value in description.items():
            if not name.startswith(_RDF):
                yield name.rpartition("}")[2], value
        for child in description:
            values = [
                *child.itertext(),
                *(x for part in child.iter() for x in part.attrib.values()),
            ]
            yield from ((child.tag.rpartition("}")[2], value.strip()) for value in values)


def _text(value: object) -> str:
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return text.strip("\0 \t\r\n")
