"""Draw a contact sheet of hits, and a mosaic of the map."""

import io
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont, ImageOps

from lookalike import Collection, Hit, Picture
from lookalike.cli.text import printable

if TYPE_CHECKING:
    from lookalike.catalogue.mosaic import Mosaic

_SIDE, _GAP, _COLUMNS, _LINE = 200, 16, 6, 15
_INK, _FAINT, _GROUND, _ACCENT = "#22252a", "#8a9099", "#f1f2f4", "#2f6fde"
_LEGEND = "A bar is a percentile of closeness; beside it stands how much that family counted."


def contact_sheet(
    collection: Collection, examples: Sequence[Picture], hits: Sequence[Hit], title: str
) -> Image.Image:
    count = len(examples) + len(hits)
    columns = max(1, min(_COLUMNS, count))
    height = _SIDE + _GAP + _LINE * (4 + max((len(hit.evidence) for hit in hits), default=0))
    sheet = Image.new(
        "RGB", (_GAP + columns * (_SIDE + _GAP), 48 - count // -columns * height), "white"
    )
    ImageDraw.Draw(sheet).text((_GAP, 8), printable(title), _INK, font_size=16)
    ImageDraw.Draw(sheet).text((_GAP, 29), _LEGEND, _FAINT, font_size=11)
    tiles = [_tile(Image.fromarray(example.rgb), height, ["Example"]) for example in examples]
    tiles += [_hit_tile(collection, hit, rank, height) for rank, hit in enumerate(hits, 1)]
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (_GAP + index % columns * (_SIDE + _GAP), 48 + index // columns * height))
    return sheet


def mosaic_picture(collection: Collection, mosaic: "Mosaic") -> Image.Image:
    side = min(128, 2560 // mosaic.size)
    picture = Image.new("RGB", (side * mosaic.size,) * 2, _GROUND)
    for cell in mosaic.cells:
        preview = Image.open(io.BytesIO(collection.preview(cell.picture)))
        picture.paste(
            ImageOps.fit(preview, (side - 2,) * 2), (cell.column * side + 1, cell.row * side + 1)
        )
    return picture


def _hit_tile(collection: Collection, hit: Hit, rank: int, height: int) -> Image.Image:
    lines = [f"{rank}. {hit.path.name}", f"{hit.score:.3f}  {hit.relation}"]
    tile = _tile(Image.open(io.BytesIO(collection.preview(hit))), height, lines)
    draw = ImageDraw.Draw(tile)
    for line, (family, evidence) in enumerate(hit.evidence.items(), 2):
        top = _SIDE + 6 + line * _LINE
        draw.text((0, top), family[:9], _FAINT, font_size=11)
        draw.rectangle((54, top + 4, 160, top + 9), _GROUND)
        colour = _ACCENT if evidence["weight"] else "#c4c9d1"
        draw.rectangle((54, top + 4, 54 + 1.06 * evidence["percentile"], top + 9), colour)
        draw.text((_SIDE, top), f"{evidence['weight']:.0%}", _FAINT, font_size=11, anchor="ra")
    edit = textwrap.fill((hit.edit or "").replace("°", " deg"), 36, max_lines=2, placeholder="...")
    draw.text((0, _SIDE + 6 + (2 + len(hit.evidence)) * _LINE), edit, _ACCENT, font_size=11)
    return tile


def _tile(picture: Image.Image, height: int, lines: Sequence[str]) -> Image.Image:
    tile, font = Image.new("RGB", (_SIDE, height), "white"), ImageFont.load_default(12)
    tile.paste(_GROUND, (0, 0, _SIDE, _SIDE))
    picture.thumbnail((_SIDE, _SIDE))
    tile.paste(picture, ((_SIDE - picture.width) // 2, (_SIDE - picture.height) // 2))
    for number, line in enumerate(lines):
        ImageDraw.Draw(tile).text((0, _SIDE + 4 + number * _LINE), printable(line), _INK, font)
    return tile
