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
from lookalike.pictures.picture import Picture, Region
from lookalike.reports.hit_notes import is_weak, match_of, notes_on, reason_for, shows_evidence
from lookalike.reports.text import counted, printable
from lookalike.search.hits import Hit

Preview = Callable[[PictureFile], bytes]
"""Gives a small JPEG of a file, as `Collection.preview` does."""

MOST_HITS = 500
"""With more, a sheet would outgrow what viewers open."""

_SIDE, _GAP, _COLUMNS, _LINE, _HEADER = 200, 16, 6, 15, 52
_BAR_LEFT, _BAR_WIDTH, _FRAME = 58, 104, 3
_NOTE_LINES, _NOTE_LETTERS = 3, 32
_MOSAIC_SIDE, _CELL_SIDE = 2560, 128
_INK, _FAINT, _GROUND, _ACCENT, _IDLE = "#22252a", "#6f7680", "#f1f2f4", "#2f6fde", "#c4c9d1"
_WARNING, _PALENESS = "#a8560a", 0.4
_LEGEND = "A bar is a percentile of closeness; beside it stands how much that family counted."


def contact_sheet(
    hits: Sequence[Hit], preview: Preview, examples: Sequence[Picture], title: str
) -> Image.Image:
    """Draw the examples and then the first `MOST_HITS` hits, each with why it was found."""
    hits = hits[:MOST_HITS]
    has_bars = shows_evidence(hits)
    bars = max(len(hit.evidence) for hit in hits) if has_bars else 0
    height = _SIDE + _GAP + _LINE * (2 + bars + _NOTE_LINES)
    tiles = [_tile(Image.fromarray(example.rgb), height, "Example") for example in examples]
    tiles += [_hit_tile(x, preview(x), rank, height, has_bars) for rank, x in enumerate(hits, 1)]
    # Three columns leave room for the legend.
    columns = min(_COLUMNS, max(3, len(tiles)))
    size = _GAP + columns * (_SIDE + _GAP), _HEADER + math.ceil(len(tiles) / columns) * height
    sheet = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(sheet)
    draw.text((_GAP, 8), _fitted(title, _font(16), sheet.width - 2 * _GAP), _INK, _font(16))
    draw.text((_GAP, 31), _LEGEND if has_bars else _tally(hits), _FAINT, _font(11))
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


def _tally(hits: Sequence[Hit]) -> str:
    weak = sum(map(is_weak, hits))
    if not weak:
        return counted(len(hits), "hit")
    good = f"{len(hits) - weak} of {len(hits)} match well" if weak < len(hits) else "No good match"
    return f"{good}; the pale pictures are weak matches."


def _hit_tile(hit: Hit, preview: bytes, rank: int, height: int, has_bars: bool) -> Image.Image:
    picture = Image.open(io.BytesIO(preview)).convert("RGB")
    picture.thumbnail((_SIDE, _SIDE))
    if is_weak(hit):
        picture = Image.blend(picture, Image.new("RGB", picture.size, "white"), _PALENESS)
    if hit.region:
        _frame(picture, hit.region, (hit.width, hit.height))
    tile = _tile(picture, height, f"{rank}. {hit.path.name}")
    draw, top = ImageDraw.Draw(tile), _SIDE + 4 + _LINE
    standing = f"{hit.score:.3f}" if has_bars else match_of(hit) or hit.date.date().isoformat()
    line = _fitted(", ".join([standing, *notes_on(hit)]), _font(12))
    draw.text((0, top), line, _WARNING if is_weak(hit) else _INK, _font(12))
    top += _LINE + 2
    for family, evidence in hit.evidence.items() if has_bars else ():
        _bar(draw, top, family, evidence["percentile"], evidence["weight"])
        top += _LINE
    note = printable(reason_for(hit) or hit.place or "")
    for line in textwrap.wrap(note, _NOTE_LETTERS, max_lines=_NOTE_LINES, placeholder="…"):
        draw.text((0, top), _fitted(line, _font(11)), _FAINT, _font(11))
        top += _LINE - 1
    return tile


def _frame(picture: Image.Image, region: Region, original: tuple[int, int]) -> None:
    """Outline a region, in two colours so that it shows on any ground."""
    x, y, width, height = region
    across, down = (picture.width - 1) / original[0], (picture.height - 1) / original[1]
    left, top, right, bottom = x * across, y * down, (x + width) * across, (y + height) * down
    # The line lies outside the region where there is room, so that it covers no small word.
    xs = [min(max(x, 0), picture.width - 1) for x in (left - _FRAME, right + _FRAME)]
    ys = [min(max(y, 0), picture.height - 1) for y in (top - _FRAME, bottom + _FRAME)]
    box = xs[0], ys[0], xs[1], ys[1]
    ImageDraw.Draw(picture).rectangle(box, outline="white", width=_FRAME)
    ImageDraw.Draw(picture).rectangle(box, outline=_ACCENT, width=_FRAME - 1)


def _bar(
    draw: ImageDraw.ImageDraw, top: int, family: str, percentile: float, weight: float
) -> None:
    filled = _BAR_WIDTH * percentile / 100
    draw.text((0, top), family[:9], _FAINT, _font(11))
    draw.rectangle((_BAR_LEFT, top + 4, _BAR_LEFT + _BAR_WIDTH, top + 9), _GROUND)
    draw.rectangle((_BAR_LEFT, top + 4, _BAR_LEFT + filled, top + 9), _ACCENT if weight else _IDLE)
    draw.text((_SIDE, top), f"{weight:.0%}", _FAINT, _font(11), anchor="ra")


def _tile(picture: Image.Image, height: int, name: str) -> Image.Image:
    tile = Image.new("RGB", (_SIDE, height), "white")
    tile.paste(_GROUND, (0, 0, _SIDE, _SIDE))
    picture.thumbnail((_SIDE, _SIDE))
    tile.paste(picture, ((_SIDE - picture.width) // 2, (_SIDE - picture.height) // 2))
    ImageDraw.Draw(tile).text((0, _SIDE + 4), _fitted(name, _font(12)), _INK, _font(12))
    return tile


def _fitted(text: str, font: ImageFont.FreeTypeFont, width: int = _SIDE) -> str:
    """Shorten a line in its middle, since names often differ only at their ends."""
    shown = text = printable(text)
    keep = min(len(text), width) // 2
    while font.getlength(shown) > width and keep > 1:
        keep -= 1
        shown = f"{text[:keep]}…{text[-keep:]}"
    return shown


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents, Greek or Cyrillic; the one that Matplotlib ships has."""
    path = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    return ImageFont.truetype(str(path), size)
