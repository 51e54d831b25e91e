"""The options that say where to look: folders and filters."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from lookalike.cli.options import only_one
from lookalike.errors import InputError

if TYPE_CHECKING:
    from lookalike import Filter


def default_folders() -> list[Path]:
    """Give the folders of `LOOKALIKE_FOLDERS`, else the current one if it is already indexed.

    Raises:
        BadParameter: Neither holds. To index wherever the user happens to be could take hours.
    """
    from lookalike import Collection

    if named := list(filter(None, os.environ.get("LOOKALIKE_FOLDERS", "").split(os.pathsep))):
        return list(map(Path, named))
    if Collection(Path.cwd(), profile="classic").status():
        return [Path.cwd()]
    raise BadParameter(
        "say where to look with --in FOLDER or LOOKALIKE_FOLDERS; this folder is not indexed."
    )


@dataclass(frozen=True)
class FilterOptions:
    """The conditions that every hit must meet."""

    written: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Only with these words in the picture, its tags or its name."),
    ] = None
    place: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only from this town, region or country.")
    ] = None
    camera: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only from this make or model of camera.")
    ] = None
    under: Annotated[
        list[Path] | None, Option(metavar="SUBFOLDER", help="Only in this subfolder.")
    ] = None
    pattern: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Only names or paths like this.")
    ] = None
    formats: Annotated[
        list[str] | None, Option("--format", metavar="NAME", help="Only this format, such as png.")
    ] = None
    transparent: Annotated[
        bool | None, Option("--transparent/--opaque", help="Only with, or without, transparency.")
    ] = None
    min_size: Annotated[
        int | None, Option(metavar="PIXELS", help="The longer side is at least this.")
    ] = None
    max_size: Annotated[
        int | None, Option(metavar="PIXELS", help="The longer side is at most this.")
    ] = None
    after: Annotated[
        list[str] | None,
        Option(metavar="DATE", help="Taken from this date on: 2008, 2008-10 or 2008-10-22."),
    ] = None
    before: Annotated[
        list[str] | None, Option(metavar="DATE", help="Taken before this date starts.")
    ] = None

    def concerns_capture(self) -> bool:
        """Tell whether any condition is on when, where or with what a picture was taken."""
        return bool(self.after or self.before or self.place or self.camera)

    def filter(self) -> Filter:
        """Check the options, and give them as a filter."""
        from lookalike import Filter

        return Filter(
            written=" ".join(self.written) if self.written else None,
            place=only_one(self.place, "--place"),
            camera=only_one(self.camera, "--camera"),
            under=only_one(self.under, "--under"),
            pattern=only_one(self.pattern, "--pattern"),
            formats=self.formats or (),
            transparent=self.transparent,
            min_size=self.min_size,
            max_size=self.max_size,
            after=_date(self.after, "--after"),
            before=_date(self.before, "--before"),
        )


def _date(values: list[str] | None, option: str) -> str | None:
    from lookalike import Filter

    text = only_one(values, option)
    try:
        Filter(after=text)
    except InputError as error:
        raise BadParameter(f"{error}.", param_hint=option) from None
    return text
