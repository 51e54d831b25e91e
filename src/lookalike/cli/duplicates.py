"""The `duplicates` command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.indexing import Updating
from lookalike.cli.terminal import print_bytes, print_json, progress_bar, say
from lookalike.reports.tables import groups_table
from lookalike.reports.text import counted, in_bytes


def duplicates(
    folders: options.Folders,
    against: Annotated[
        list[Path] | None,
        Option(metavar="OTHER", help="Only pictures that also occur in this folder."),
    ] = None,
    identical: Annotated[
        bool,
        Option("--identical", help="Only files with the same bytes, films too. Needs no index."),
    ] = False,
    json: options.Json = False,
    csv: options.Csv = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also write an HTML page with the pictures.")
    ] = None,
    *,
    indexing: Updating,
) -> None:
    """Group identical files and edited copies. Nothing is deleted or moved."""
    from lookalike.reports.outputs import checked_output
    from lookalike.reports.spreadsheet import groups_as_csv

    options.at_most_one_of(csv=csv, json=json)
    collection = indexing.open(folders)
    other = indexing.open_beside(collection, against) if against else None
    if sheet:
        sheet = checked_output(sheet, [".html", ".htm"])
    for each in () if identical else filter(None, (collection, other)):
        indexing.update(each)
    with progress_bar("Comparing") as progress:
        groups = collection.duplicates(other, identical=identical, progress=progress)
    spare = sum(group.spare_bytes for group in groups)
    summary = f"{counted(len(groups), 'group')}. Identical files take {in_bytes(spare)} extra."
    if json:
        print_json({"groups": [group.as_dict() for group in groups], "spare_bytes": spare})
    elif csv:
        print_bytes(groups_as_csv(groups))
    elif groups:
        groups_table(groups).write(sys.stdout)
    say(summary)
    if sheet:
        from lookalike.reports.duplicates_page import write_groups

        write_groups(groups, summary, collection.preview, sheet)
        say(f"Wrote {sheet}")
