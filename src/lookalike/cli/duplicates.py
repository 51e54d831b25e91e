"""The `duplicates` command."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.indexing import Updating
from lookalike.cli.terminal import print_bytes, print_json, progress_bar, say
from lookalike.reports.tables import groups_table, marks_table
from lookalike.reports.text import counted, in_bytes

if TYPE_CHECKING:
    from lookalike import Collection, Group


@dataclass(frozen=True)
class MarkOptions:
    """Marks of "not duplicates": setting them, taking them back and listing them."""

    mark: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Remember that these files are not duplicates; repeat it for each. A single file "
            "is set apart from its group.",
        ),
    ] = None
    unmark: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Take this file out of its marks.")
    ] = None
    marked: Annotated[bool, Option("--marked", help="List the marks.")] = False

    def __bool__(self) -> bool:
        return bool(self.mark or self.unmark or self.marked)

    def carry_out(self, collection: Collection, json: bool) -> None:
        """Change the marks, and list them if that or JSON was asked for."""
        if self.unmark:
            say(f"Changed {counted(collection.unmark(self.unmark), 'mark')}.")
        if self.mark:
            collection.mark_distinct(self.mark)
            say(f"Marked {counted(len(self.mark), 'file')}. --unmark FILE takes that back.")
        if json:
            print_json({"marks": [mark.as_dict() for mark in collection.marked()]})
        elif self.marked:
            if marks := collection.marked():
                marks_table(marks).write(sys.stdout)
            say(f"{counted(len(marks), 'mark')}.")


def duplicates(
    folders: options.Folders,
    *,
    against: Annotated[
        list[Path] | None,
        Option(metavar="OTHER", help="Only pictures that also occur in this folder."),
    ] = None,
    identical: Annotated[
        bool,
        Option("--identical", help="Only files with the same bytes, films too. Needs no index."),
    ] = False,
    shots: Annotated[
        bool,
        Option("--shots", help="Instead, series of separate shots of one view, sharpest first."),
    ] = False,
    marks: MarkOptions,
    json: options.Json = False,
    csv: options.Csv = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also write an HTML page with the pictures.")
    ] = None,
    indexing: Updating,
) -> None:
    """Group identical files and edited copies. Nothing is deleted or moved; `clean` moves."""
    from lookalike.reports.outputs import checked_output
    from lookalike.reports.spreadsheet import groups_as_csv

    options.at_most_one_of(csv=csv, json=json)
    options.at_most_one_of(shots=shots, identical=identical)
    options.at_most_one_of(shots=shots, against=against)
    for name, value in {"against": against, "csv": csv, "sheet": sheet}.items():
        for option, given in vars(marks).items():
            options.at_most_one_of(**{option: given, name: value})
    collection = indexing.open(folders)
    collection.check()
    other = indexing.open_beside(collection, against) if against else None
    if sheet:
        sheet = checked_output(sheet, [".html", ".htm"])
    for each in () if identical else filter(None, (collection, other)):
        indexing.update(each)
    if marks:
        marks.carry_out(collection, json)
        return
    with progress_bar("Comparing") as progress:
        groups = collection.duplicates(other, identical=identical, shots=shots, progress=progress)
    if json:
        spare = sum(group.spare_bytes for group in groups)
        print_json({"groups": [group.as_dict() for group in groups], "spare_bytes": spare})
    elif csv:
        print_bytes(groups_as_csv(groups, with_matches=bool(against)))
    elif groups:
        groups_table(groups).write(sys.stdout)
    say(summary := _summary(groups, shots))
    if sheet:
        from lookalike.reports.duplicates_page import write_groups

        write_groups(groups, summary, collection.preview, sheet)
        say(f"Wrote {sheet}")


def _summary(groups: Sequence[Group], shots: bool) -> str:
    if shots:
        return f"{len(groups):,} series of shots. They are separate pictures, and none is spare."
    spare = sum(group.spare_bytes for group in groups)
    extra = f" Identical files take {in_bytes(spare)} extra." if spare else ""
    return f"{counted(len(groups), 'group')}.{extra}"
