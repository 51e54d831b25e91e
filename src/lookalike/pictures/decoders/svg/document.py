"""Parse an SVG and the pictures inside it within the limits, and drop links to the outside."""

import base64
import codecs
import gzip
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lookalike.errors import UnreadablePicture
from lookalike.pictures import formats, limits
from lookalike.pictures.decoders.pillow import open_image

NAMESPACE = "http://www.w3.org/2000/svg"

_BLOCK_BYTES = 1024**2
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([-\w]+)""")
_WINDOWS_SUPERSETS = {"shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}
_LEVELS_FOR_AN_INNER_SVG = 20  # It takes much more of the renderer's stack than a group does.


@dataclass
class Allowance:
    """What a drawing and all the pictures inside it have taken of the limits."""

    elements: int = 0
    characters: int = 0
    pixels: int = 0

    def check(self, depth: int) -> None:
        """Refuse the drawing as soon as it passes a limit."""
        if depth > limits.MAX_SVG_DEPTH:
            raise UnreadablePicture(f"nested over the limit of {limits.MAX_SVG_DEPTH} levels")
        if self.elements > limits.MAX_SVG_ELEMENTS:
            raise UnreadablePicture(f"over the limit of {limits.MAX_SVG_ELEMENTS:,} elements")
        if self.pixels > limits.MAX_PIXELS:
            limit = limits.MAX_PIXELS // 10**6
            raise UnreadablePicture(f"the pictures inside are over the limit of {limit} megapixels")
        if self.characters:
            limits.check_bytes(self.characters, limits.MAX_SVG_BYTES)


def local_name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def read_document(stream: IO[bytes], allowance: Allowance, depth: int = 0) -> Element:
    """The root of an SVG or SVGZ file, in which every link is to itself or to checked data."""
    root = _parsed(_markup(stream), allowance, depth)
    if root.tag == "svg":
        root.set("xmlns", NAMESPACE)
    elif root.tag != f"{{{NAMESPACE}}}svg":
        raise UnreadablePicture("not a picture: it holds XML or HTML, but no SVG")
    for element in root.iter():
        for name in [name for name in element.attrib if name.endswith("href")]:
            target = element.attrib.pop(name).lstrip()
            if target.startswith("#") and local_name(element).lower() != "image":
                element.set(name, target)
            elif target.startswith("data:") and (url := _checked_url(target, allowance, depth)):
                element.set(name, url)
    return root


def _markup(stream: IO[bytes]) -> bytes | str:
    is_packed = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    markup = (gzip.GzipFile(fileobj=stream) if is_packed else stream).read(limits.MAX_SVG_BYTES + 1)
    limits.check_bytes(len(markup), limits.MAX_SVG_BYTES)
    # The XML parser knows no encoding of several bytes a character but Unicode's.
    stated = _ENCODING.match(markup)
    encoding = codecs.lookup(stated[1].decode()).name if stated else "utf-8"
    if encoding.startswith("utf"):
        return markup.lstrip()
    return markup.decode(_WINDOWS_SUPERSETS.get(encoding, encoding), "replace").lstrip()


def _parsed(markup: bytes | str, allowance: Allowance, depth: int) -> Element:
    """Parse block by block: the tree takes many times the memory of the markup."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    last = Element("")
    for block in _blocks(markup):
        parser.feed(block)
        for event, last in parser.read_events():
            if event == "start":
                depth += 1
                allowance.elements += 1
                allowance.characters += sum(map(len, last.attrib.values()))
            else:
                depth -= 1
                allowance.characters += len(last.text or "")
            allowance.check(depth)
    parser.close()
    ends: list[Element] = [last, *(element for _, element in parser.read_events())]
    return ends[-1]  # The root is the last element to end.


def _blocks(markup: Any) -> Iterator[Any]:
    """Blocks end where tags start: the parser would read a long attribute again for each."""
    opening, starts = "<" if isinstance(markup, str) else b"<", [0]
    while (start := markup.find(opening, starts[-1] + _BLOCK_BYTES)) > 0:
        starts.append(start)
    return (markup[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


def _checked_url(url: str, allowance: Allowance, depth: int) -> str | None:
    """A data URL written afresh, so that the renderer reads just what was checked."""
    header, _, payload = url.partition(",")
    data = unquote_to_bytes(payload)
    try:
        data = base64.b64decode(data + b"==") if "base64" in header.lower() else data
    except ValueError:
        return None
    if formats.format_in(data[: formats.HEAD_BYTES]) == "svg":
        allowance.characters -= len(url)  # They are counted again as they are parsed.
        try:
            inner = read_document(io.BytesIO(data), allowance, depth + _LEVELS_FOR_AN_INNER_SVG)
        except ElementTree.ParseError:
            return None
        kind, data = "svg+xml", ElementTree.tostring(inner)
    elif kind := _raster_kind(data, allowance):
        allowance.check(depth)
    else:
        return None
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _raster_kind(data: bytes, allowance: Allowance) -> str:
    """The format of an embedded picture, whose pixels are counted; "" if it is broken."""
    if data.startswith(b"\x89PNG"):  # The renderer is more lenient with PNG than Pillow is.
        allowance.pixels += int.from_bytes(data[16:20]) * int.from_bytes(data[20:24])
        return "png"
    try:
        image = open_image(io.BytesIO(data))
    except UnreadablePicture, OSError:
        return ""
    allowance.pixels += image.width * image.height
    return "jpeg" if image.format == "MPO" else (image.format or "").lower()
