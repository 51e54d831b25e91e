"""Find the metadata, and what else there is beside the picture, in each file format."""

import html
import io
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from PIL import Image, JpegImagePlugin
from PIL.ExifTags import Base

from lookalike.pictures import formats
from lookalike.pictures.metadata.contents import Contents
from lookalike.pictures.metadata.films import read_film
from lookalike.pictures.structure import chunks
from lookalike.pictures.structure.jxl import jxl_header
from lookalike.pictures.structure.tiff import TiffStructure

_MOST_BYTES = 4 * 1024**2  # Of one block of metadata.
_HEAD_BYTES = 256 * 1024
_RAW_BITS = 16
_FILM = re.compile(rb"\0\0\0[\x10-\x40]ftyp")
_GAIN_MAP = re.compile(rb"hdr-gain-map|hdrgainmap|urn:iso:std:iso:ts:21496|\0\0tmap", re.IGNORECASE)
_PHOTOSHOP_IPTC, _PHOTOSHOP_EXIF, _PHOTOSHOP_XMP = 1028, 1058, 1060


def read_container(stream: IO[bytes], name: str = "") -> Contents:
    """What a file's headers hold, as far as they can be read."""
    stream.seek(0)
    format = formats.format_in(stream.read(formats.HEAD_BYTES), name)
    stream.seek(0)
    contents = Contents()
    with suppress(Exception):  # Parsers raise anything. What was found until then stands.
        _READERS.get(format or "", _read_other)(stream, contents)
    stream.seek(0)
    return contents


def _read_jpeg(stream: IO[bytes], contents: Contents) -> None:
    image = JpegImagePlugin.JpegImageFile(stream)
    scan = stream.tell()
    contents.bit_depth = image.bits
    contents.add_exif(image.info.get("exif", b""))
    contents.add_xmp(image.info.get("xmp", b""))
    contents.add_iptc(image.info.get("photoshop", {}).get(_PHOTOSHOP_IPTC, b""))
    stream.seek(-2, os.SEEK_END)
    if stream.read() == chunks.END_OF_JPEG and "mp" not in image.info:
        return
    # Only what is there counts: editors drop these additions, and keep the XMP that names them.
    stream.seek(scan)
    _, end, additions = stream.read().partition(chunks.END_OF_JPEG)
    contents.is_damaged = not end
    contents.has_film = bool(_FILM.search(additions))
    contents.has_gain_map = bool(_GAIN_MAP.search(additions))
    if additions and "mp" in image.info:
        stream.seek(0)
        entries = getattr(JpegImagePlugin.jpeg_factory(stream), "mpinfo", {}).get(0xB002, ())
        contents.frames = sum("Multi-Frame" in entry["Attribute"]["MPType"] for entry in entries)


def _read_png(stream: IO[bytes], contents: Contents) -> None:
    contents.is_damaged = True
    for chunk in chunks.png_chunks(stream):
        if chunk.kind == b"IHDR":
            header = chunk.read(stream)
            has_palette = header[9] == 3
            contents.bit_depth = 8 if has_palette else header[8]
        elif chunk.kind == b"acTL":
            contents.frames = int.from_bytes(chunk.read(stream, 4))
        elif chunk.kind == b"eXIf":
            contents.add_exif(chunk.read(stream, _MOST_BYTES))
        elif chunk.kind in (b"tEXt", b"zTXt", b"iTXt"):
            with suppress(ValueError, zlib.error):
                _add_png_text(chunk.kind, chunk.read(stream, _MOST_BYTES), contents)
        elif chunk.kind == b"IEND":
            contents.is_damaged = False


def _add_png_text(kind: bytes, data: bytes, contents: Contents) -> None:
    key, text = data.split(b"\0", 1)
    is_packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    if kind != b"tEXt":
        text = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
    if is_packed:
        text = zlib.decompressobj().decompress(text, _MOST_BYTES)
    if key.startswith(b"Raw profile type "):  # ImageMagick's: a name, a length, and hex digits.
        key, text = key.split()[-1], bytes.fromhex(text.split(None, 2)[-1].decode())
    if key in (b"XML:com.adobe.xmp", b"xmp"):
        contents.add_xmp(text)
    elif key in (b"exif", b"APP1"):
        contents.add_exif(text)
    else:
        contents.text[key.decode("latin-1")] = text.decode("latin-1")


def _read_webp(stream: IO[bytes], contents: Contents) -> None:
    stated_length = 8 + int.from_bytes(stream.read(8)[4:], "little")
    contents.is_damaged = stated_length > chunks.length_of(stream)
    contents.frames = 0
    for chunk in chunks.riff_chunks(stream):
        if chunk.kind == b"ANMF":
            contents.frames += 1
        elif chunk.kind == b"EXIF":
            contents.add_exif(chunk.read(stream, _MOST_BYTES))
        elif chunk.kind == b"XMP ":
            contents.add_xmp(chunk.read(stream, _MOST_BYTES))


def _read_boxes(stream: IO[bytes], contents: Contents) -> None:
    """What HEIF, AVIF and JPEG XL keep in the boxes that they are made of."""
    for box in chunks.boxes(stream):
        if box.kind == b"meta":
            items = box.read(stream, _MOST_BYTES)
            contents.has_gain_map = bool(_GAIN_MAP.search(items))
            if depth := re.search(rb"pixi\0{4}[\1-\4](.)", items, re.DOTALL):
                contents.bit_depth = depth[1][0]
        elif box.kind in (b"mpvd", b"sefd"):  # Google's and Samsung's.
            contents.has_film |= bool(_FILM.search(box.read(stream, _MOST_BYTES)))
        elif box.kind == b"Exif":
            data = box.read(stream, _MOST_BYTES)
            contents.add_exif(data[4 + int.from_bytes(data[:4]) :])
        elif box.kind == b"xml ":
            contents.add_xmp(box.read(stream, _MOST_BYTES))
        elif box.kind == b"jhgm":
            contents.has_gain_map = True
        elif box.kind in (b"mdat", b"jxlc", b"jxlp"):
            contents.is_damaged |= box.start + box.length > chunks.length_of(stream)


def _read_heif(stream: IO[bytes], contents: Contents) -> None:
    import pillow_heif

    _read_boxes(stream, contents)
    stream.seek(0)
    heif = pillow_heif.open_heif(stream)
    contents.bit_depth, contents.frames = heif.info["bit_depth"], len(heif)
    contents.add_exif(heif.info["exif"] or b"")
    contents.add_xmp(heif.info.get("xmp", b""))


def _read_avif(stream: IO[bytes], contents: Contents) -> None:
    _read_boxes(stream, contents)
    _read_other(stream, contents)


def _read_jxl(stream: IO[bytes], contents: Contents) -> None:
    if stream.read(8).endswith(b"JXL "):
        _read_boxes(stream, contents)
    contents.bit_depth = jxl_header(stream).bit_depth


def _read_tags(stream: IO[bytes], contents: Contents) -> None:
    contents.add_exif(stream)
    for tag, add in ((Base.XMLPacket, contents.add_xmp), (Base.IPTCNAA, contents.add_iptc)):
        if isinstance(block := contents.exif.get(tag), bytes):
            add(block)


def _read_tiff(stream: IO[bytes], contents: Contents) -> None:
    _read_tags(stream, contents)
    tiff = TiffStructure(stream)
    pages = tiff.pages()
    contents.frames = len(pages)
    contents.bit_depth = pages[0].bit_depth
    contents.is_damaged = tiff.is_cut_short(pages)


def _read_raw(stream: IO[bytes], contents: Contents) -> None:
    head = stream.read(_HEAD_BYTES)
    if head.startswith(b"FUJIFILM"):  # Its metadata is that of the JPEG inside.
        stream.seek(int.from_bytes(head[84:88]))
        _read_jpeg(io.BytesIO(stream.read(int.from_bytes(head[88:92]))), contents)
    elif head[4:8] == b"ftyp":  # Canon's CR3 has a box for each EXIF directory.
        for kind, tags in ((b"CMT1", contents.exif), (b"CMT2", contents.exif),
                           (b"CMT4", contents.gps)):  # fmt: skip
            if block := head.partition(kind)[2]:
                tiff = TiffStructure(io.BytesIO(block))
                tags.update(tiff.directory(tiff.first))
    else:
        _read_tags(stream, contents)
    contents.bit_depth = _RAW_BITS


def _read_psd(stream: IO[bytes], contents: Contents) -> None:
    contents.bit_depth = int.from_bytes(stream.read(24)[22:])
    readers: dict[int, Callable[[bytes], None]] = {
        _PHOTOSHOP_IPTC: contents.add_iptc,
        _PHOTOSHOP_EXIF: contents.add_exif,
        _PHOTOSHOP_XMP: contents.add_xmp,
    }
    for resource in chunks.psd_resources(stream):
        if add := readers.get(int.from_bytes(resource.kind)):
            add(resource.read(stream, _MOST_BYTES))


def _read_pdf(stream: IO[bytes], contents: Contents) -> None:
    from lookalike.pictures.pdf import read_summary

    contents.frames, contents.text = read_summary(stream)


def _read_svg(stream: IO[bytes], contents: Contents) -> None:
    head = stream.read(_HEAD_BYTES)
    if b"rdf:RDF" in head:
        contents.add_xmp(head)
    if title := re.search(rb"<svg[^>]*>\s*<title[^>]*>([^<]*)", head):
        contents.text["Title"] = html.unescape(title[1].decode(errors="ignore"))


def _read_ppm(stream: IO[bytes], contents: Contents) -> None:
    kind, _, _, white = re.sub(rb"#.*", b"", stream.read(formats.HEAD_BYTES)).split()[:4]
    depths = {b"P1": 1, b"P4": 1, b"Pf": 32}
    contents.bit_depth = depths.get(kind) or int(white).bit_length()


def _read_other(stream: IO[bytes], contents: Contents) -> None:
    length = chunks.length_of(stream)
    stream.seek(0)
    head = stream.read(_HEAD_BYTES)
    image = Image.open(stream, formats=formats.PILLOW_FORMATS)
    contents.add_exif(image.info.get("exif", b""))
    contents.add_xmp(image.info.get("xmp", b""))
    if image.mode == "1":
        contents.bit_depth = 1
    if image.format == "JPEG2000":  # The first channel's entry in the size marker.
        contents.bit_depth = head.partition(b"\xff\x4f\xff\x51")[2][38] % 128 + 1
    if image.format == "BMP":
        contents.is_damaged = int.from_bytes(head[2:6], "little") > length
    if image.format == "GIF":
        stream.seek(max(0, length - formats.HEAD_BYTES))
        contents.is_damaged = not stream.read().rstrip(b"\0\r\n ").endswith(b"\0;")
    contents.frames = getattr(image, "n_frames", 1)


_READERS: dict[str, Callable[[IO[bytes], Contents], None]] = {
    "jpeg": _read_jpeg,
    "png": _read_png,
    "webp": _read_webp,
    "heif": _read_heif,
    "avif": _read_avif,
    "jxl": _read_jxl,
    "svg": _read_svg,
    "tiff": _read_tiff,
    "raw": _read_raw,
    "psd": _read_psd,
    "pdf": _read_pdf,
    "ppm": _read_ppm,
    **dict.fromkeys(formats.FILM_FORMATS, read_film),
}
