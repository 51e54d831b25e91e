"""Draw a contact sheet of hits, and a mosaic of the map."""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont, ImageOps

from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.mosaic import Mosaic
from lookalike.pictures.picture import Picture
from lookalike.reports.text import printable
from lookalike.search.hits import Hit

Preview = Callable[[PictureFile], bytes]
"""Gives a small JPEG of a file, as `Collection.preview` does."""

MOST_HITS = 500
"""With more, a sheet would outgrow what viewers open."""

_SIDE, _GAP, _COLUMNS, _LINE, _HEADER = 200, 16, 6, 15, 52
_BAR_LEFT, _BAR_WIDTH = 58, 104
_NOTE_LINES, _NOTE_LETTERS = 2, 34
_MOSAIC_SIDE, _CELL_SIDE = 2560, 128
_INK, _FAINT, _GROUND, _ACCENT, _IDLE = "#22252a", "#6f7680", "#f1f2f4", "#2f6fde", "#c4c9d1"
_LEGEND = "A bar is a percentile of closeness; beside it stands how much that family counted."


def contact_sheet(
    hits: Sequence[Hit], preview: Preview, examples: Sequence[Picture], title: str
) -> Image.Image:
    """Draw the examples and then the first `MOST_HITS` hits, each with its evidence."""
    hits = hits[:MOST_HITS]
    families = max((len(hit.evidence) for hit in hits), default=0)
    height = _SIDE + _GAP + _LINE * (2 + families + _NOTE_LINES)
    tiles = [_tile(Image.fromarray(example.rgb), height, ["Example"]) for example in examples]
    tiles += [_hit_tile(hit, preview(hit), rank, height) for rank, hit in enumerate(hits, 1)]
    # Three columns leave room for the legend.
    columns = min(_COLUMNS, max(3, len(tiles)))
    size = _GAP + columns * (_SIDE + _GAP), _HEADER + math.ceil(len(tiles) / columns) * height
    sheet = Image.new("RGB", size, "white")
    ImageDraw.Draw(sheet).text((_GAP, 8), printable(title), _INK, _font(16))
    ImageDraw.Draw(sheet).text((_GAP, 31), _LEGEND, _FAINT, _font(11))
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        sheet.paste(tile, (_GAP + column * (_SIDE + _GAP), _HEADER + row * height))
    return sheet


def mosaic_picture(mosaic: Mosaic, preview: Preview) -> Image.Image:
    """Draw each cell of a map as its most typical picture."""
    side = min(_CELL_SIDE, _MOSAIC_SIDE // mosaic.size)
    picture = Image.new("RGB", (side * mosaic.size,) * 2, _GROUND)
    for cell in mosaic.cells:
        tile = ImageOps.fit(Image.open(io.BytesIO(preview(cell.picture))), (side - 2,) * 2)
        picture.paste(tile, (cell.column * side + 1, cell.row * side + 1))
    return picture


def _hit_tile(hit: Hit, preview: bytes, rank: int, height: int) -> Image.Image:
    lines = [f"{rank}. {hit.path.name}", f"{hit.score:.3f}  {hit.relation}"]
    tile = _tile(Image.open(io.BytesIO(preview)), height, lines)
    draw, font = ImageDraw.Draw(tile), _font(11)
    top = _SIDE + 6 + len(lines) * _LINE
    for family, evidence in hit.evidence.items():
        filled = _BAR_WIDTH * evidence["percentile"] / 100
        colour = _ACCENT if evidence["weight"] else _IDLE
        draw.text((0, top), family[:9], _FAINT, font)
        draw.rectangle((_BAR_LEFT, top + 4, _BAR_LEFT + _BAR_WIDTH, top + 9), _GROUND)
        draw.rectangle((_BAR_LEFT, top + 4, _BAR_LEFT + filled, top + 9), colour)
        draw.text((_SIDE, top), f"{evidence['weight']:.0%}", _FAINT, font, anchor="ra")
        top += _LINE
    note = textwrap.fill(hit.edit or "", _NOTE_LETTERS, max_lines=_NOTE_LINES, placeholder="…")
    draw.text((0, top), note, _ACCENT, font)
    return tile


def _tile(picture: Image.Image, height: int, lines: Sequence[str]) -> Image.Image:
    tile = Image.new("RGB", (_SIDE, height), "white")
    tile.paste(_GROUND, (0, 0, _SIDE, _SIDE))
    picture.thumbnail((_SIDE, _SIDE))
    tile.paste(picture, ((_SIDE - picture.width) // 2, (_SIDE - picture.height) // 2))
    for number, line in enumerate(lines):
        ImageDraw.Draw(tile).text((0, _SIDE + 4 + number * _LINE), printable(line), _INK, _font(12))
    return tile


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents, Greek or Cyrillic; the one that Matplotlib ships has."""
    path = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    return ImageFont.truetype(str(path), size)
