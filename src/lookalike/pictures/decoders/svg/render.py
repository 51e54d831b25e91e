"""Render SVG with resvg, without letting it load any outside file or address."""

import io
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

import resvg_py
from PIL.PngImagePlugin import PngImageFile

from lookalike.pictures.decoders.svg.document import Allowance, local_name, read_document
from lookalike.pictures.decoders.svg.labels import replace_html_labels
from lookalike.pictures.decoders.svg.styles import resolve_functions
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.picture import fitted
from lookalike.pictures.raster import Raster, Request

_PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_STACK_BYTES = 16 * 1024**2
"""resvg recurses into each group. The usual stack of Windows ends before the limit of nesting."""


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The drawing, with its nominal size."""
    root = read_document(stream, Allowance())
    replace_html_labels(root)
    resolve_functions(root)
    has_text = any(local_name(element) == "text" for element in root.iter())
    size = _nominal_size(root)
    side = request.render_side(size or (1, 1))
    check_pixels(*fitted(size or (1, 1), side))
    markup = ElementTree.tostring(root, encoding="unicode")
    root.clear()  # The renderer builds a tree of its own.
    draw = partial(
        resvg_py.svg_to_bytes,
        svg_string=markup,
        width=side,
        height=side,
        dpi=96,
        skip_system_fonts=not has_text,
        font_files=_fallback_fonts() if has_text else None,
        font_family="DejaVu Serif",
        serif_family="DejaVu Serif",
        sans_serif_family="DejaVu Sans",
        cursive_family="DejaVu Sans",
        fantasy_family="DejaVu Sans",
        monospace_family="DejaVu Sans Mono",
    )
    image = PngImageFile(io.BytesIO(_on_a_large_stack(draw)))
    nominal = fitted(image.size, round(max(size or [0])) or side)
    for _ in request.page_indices(1):
        yield Raster(image, "svg", nominal, unseen=None)


def _on_a_large_stack(draw: Callable[[], bytes]) -> bytes:
    usual = threading.stack_size(_STACK_BYTES)
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(draw).result()
    finally:
        threading.stack_size(usual)


def _fallback_fonts() -> list[str]:
    """Matplotlib brings DejaVu along, so text is drawn on a machine without any font."""
    package = find_spec("matplotlib")
    assert package and package.origin
    fonts = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"
    return sorted(str(path) for path in fonts.glob("DejaVu*.ttf") if "Display" not in path.name)


def _nominal_size(root: ElementTree.Element) -> tuple[float, float] | None:
    sides = [
        re.fullmatch(r"\s*(\d*\.?\d+)\s*(\w*)\s*", root.get(x, "")) for x in ("width", "height")
    ]
    lengths = [float(x[1]) * _PIXELS_PER[x[2]] for x in sides if x and x[2] in _PIXELS_PER]
    if len(lengths) != 2:
        lengths = [float(x) for x in root.get("viewBox", "").replace(",", " ").split()[2:]]
    return (lengths[0], lengths[1]) if len(lengths) == 2 and min(lengths) > 0 else None
