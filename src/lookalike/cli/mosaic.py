"""The `map` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.indexing import Updating
from lookalike.errors import InputError
from lookalike.reports.text import printable


def map(
    folders: options.Folders,
    by: Annotated[
        list[str] | None, Option(metavar="NAME", help="The family or descriptor to arrange by.")
    ] = None,
    size: Annotated[
        int, Option(metavar="N", help="Cells along a side; 0 fits the collection.")
    ] = 0,
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE", help="The picture to write.")
    ] = Path("lookalike-map.png"),
    *,
    indexing: Updating,
) -> None:
    """Draw the collection as a mosaic on which look-alikes lie together."""
    from lookalike.reports.outputs import PICTURE_FORMATS, checked_output, save_picture
    from lookalike.reports.sheets import mosaic_picture

    collection = indexing.open(folders)
    out = checked_output(out, list(PICTURE_FORMATS))
    indexing.update(collection)
    if not (mosaic := collection.map(by or (), size)).cells:
        raise InputError("there are no pictures to draw")
    save_picture(mosaic_picture(mosaic, collection.preview), out)
    print(printable(out))
