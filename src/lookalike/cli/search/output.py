"""The options that say how hits are given: printed, drawn or copied."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.search.query import QueryOptions
from lookalike.cli.terminal import print_bytes, print_json, say
from lookalike.errors import InputError
from lookalike.reports.hit_notes import is_weak, shows_evidence
from lookalike.reports.tables import hits_table
from lookalike.reports.text import counted, one_line

if TYPE_CHECKING:
    from lookalike import Collection, Hit


@dataclass(frozen=True)
class OutputOptions:
    """Where the hits go."""

    json: options.Json = False
    csv: options.Csv = False
    null: Annotated[bool, Option("--null", "-0", help="Print exact paths, each ended by NUL.")] = (
        False
    )
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw the hits on a contact sheet.")
    ] = None
    copy_to: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Also copy the hits here, numbered. Nothing is overwritten."),
    ] = None

    def check(self, each: bool) -> None:
        """Refuse what could not be done once the hits are found."""
        options.at_most_one_of(csv=self.csv, json=self.json)
        options.at_most_one_of(csv=self.csv, null=self.null)
        for name in ("null", "sheet", "copy_to"):
            options.at_most_one_of(each=each, **{name: getattr(self, name)})
        if self.sheet:
            from lookalike.reports.outputs import PICTURE_FORMATS, checked_output

            checked_output(self.sheet, list(PICTURE_FORMATS))
        if self.copy_to and self.copy_to.expanduser().is_file():
            raise InputError(f"{self.copy_to} is a file, not a folder")

    def give(
        self,
        hits: Sequence[Hit],
        collection: Collection,
        examples: Sequence[Path],
        query: QueryOptions,
        is_dated: bool,
    ) -> None:
        """Print the hits of one search, and draw and copy them if that was asked for."""
        self._print(hits, " + ".join([*map(str, examples), *query.words()]), is_dated)
        if not hits:
            say("There is no good match." if query.matches else "No pictures found.")
        elif all(map(is_weak, hits)):
            say("There is no good match; these are only the closest.")
        if self.sheet:
            _draw(hits, collection, examples, query, self.sheet.expanduser())
        if self.copy_to:
            _copy(hits, self.copy_to.expanduser())

    def _print(self, hits: Sequence[Hit], asked: str, is_dated: bool) -> None:
        if self.json:
            print_json({"hits": [hit.as_dict() for hit in hits]})
        elif self.csv:
            from lookalike.reports.spreadsheet import hits_as_csv

            print_bytes(hits_as_csv(hits, asked))
        elif self.null:
            print_bytes(os.fsencode("".join(f"{hit.path}\0" for hit in hits)))
        elif not sys.stdout.isatty():
            print_bytes(os.fsencode("".join(f"{one_line(str(hit.path))}\n" for hit in hits)))
        elif hits:
            hits_table(hits, is_dated).write(sys.stdout)
            if shows_evidence(hits):
                say(
                    "Each family shows how much it counted, and each hit's percentile of closeness."
                )


def _draw(
    hits: Sequence[Hit],
    collection: Collection,
    examples: Sequence[Path],
    query: QueryOptions,
    sheet: Path,
) -> None:
    from lookalike import read_picture
    from lookalike.reports.outputs import save_picture
    from lookalike.reports.sheets import contact_sheet

    at_hand = [path.expanduser() for path in examples if path.expanduser().exists()]
    shown = [read_picture(path, query.box()) for path in at_hand]
    title = " + ".join([*(path.name for path in examples), *query.words()]) or "Newest first"
    save_picture(contact_sheet(hits, collection.preview, shown, title), sheet)
    say(f"Wrote {sheet}")


def _copy(hits: Sequence[Hit], folder: Path) -> None:
    from lookalike.reports.copying import copy_ranked

    for rank, hit in enumerate(hits, 1):
        if hit.offline:
            say(f"Not copied, since it is offline: {hit.path}")
        else:
            copy_ranked(hit.path, folder, rank, len(hits))
    say(f"Copied {counted(sum(not hit.offline for hit in hits), 'file')} to {folder}")
