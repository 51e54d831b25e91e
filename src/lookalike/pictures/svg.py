"""Render SVG without letting it load any outside file or address."""

import gzip
import io
import re
from typing import IO
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from lookalike.errors import UnreadablePicture
from lookalike.pictures.limits import MAX_SVG_BYTES, check_bytes
from lookalike.pictures.picture import fitted

_NAMESPACE = "http://www.w3.org/2000/svg"
_PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def render_svg(stream: IO[bytes], side: int) -> tuple[Image.Image, tuple[int, int]]:
    """The drawing with its longer side at `side`, and its nominal size."""
    packed = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    markup = (gzip.GzipFile(fileobj=stream) if packed else stream).read(MAX_SVG_BYTES + 1)
    check_bytes(len(markup), MAX_SVG_BYTES)
    root = ElementTree.fromstring(markup.lstrip())
    if root.tag == "svg":
        root.set("xmlns", _NAMESPACE)
    elif root.tag != f"{{{_NAMESPACE}}}svg":
        raise UnreadablePicture("not a picture: it holds XML or HTML, but no SVG")
    _drop_outside_links(root)
    has_text = any(element.tag.endswith("text") for element in root.iter())
    png = resvg_py.svg_to_bytes(
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        width=side,
        height=side,
        dpi=96,
        skip_system_fonts=not has_text,
    )
    image = Image.open(io.BytesIO(png))
    return image, fitted(image.size, round(_nominal_side(root) or side))


def _drop_outside_links(root: ElementTree.Element) -> None:
    for element in root.iter():
        is_image = element.tag.lower().endswith("}image") or element.tag == "image"
        allowed = ("data:",) if is_image else ("data:", "#")
        for name, target in list(element.attrib.items()):
            if name.endswith("href") and not target.lstrip().startswith(allowed):
                del element.attrib[name]


def _nominal_side(root: ElementTree.Element) -> float:
    sides = [
        re.fullmatch(r"\s*(\d*\.?\d+)\s*(\w*)\s*", root.get(x, "")) for x in ("width", "height")
    ]
    lengths = [float(x[1]) * _PIXELS_PER[x[2]] for x in sides if x and x[2] in _PIXELS_PER]
    box = root.get("viewBox", "").replace(",", " ").split()[2:]
    return max(lengths if len(lengths) == 2 else map(float, box), default=0)
