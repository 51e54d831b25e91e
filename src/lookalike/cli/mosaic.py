"""The `map` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lookalike.cli import options, outputs
from lookalike.cli.text import printable
from lookalike.cli.updating import update_quietly
from lookalike.errors import InputError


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
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    threads: options.Threads = None,
) -> None:
    """Draw the collection as a mosaic on which look-alikes lie together."""
    from lookalike import Collection
    from lookalike.cli.sheet import mosaic_picture

    collection = Collection(*folders, profile=profile)
    out = outputs.checked(out, collection.folders, outputs.PICTURE_SUFFIXES)
    update_quietly(collection, no_update, threads)
    if not (mosaic := collection.map(by or (), size)).cells:
        raise InputError("there are no pictures to draw")
    outputs.save_picture(mosaic_picture(collection, mosaic), out)
    print(printable(out))
