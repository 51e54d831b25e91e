"""The `duplicates` command."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli import options, outputs
from lookalike.cli.terminal import print_json, print_table, progress_bar, say
from lookalike.cli.text import counted
from lookalike.cli.updating import update_quietly

if TYPE_CHECKING:
    from lookalike import Group


def duplicates(
    folders: options.Folders,
    against: Annotated[
        list[Path] | None,
        Option(metavar="OTHER", help="Only pictures that also occur in this folder."),
    ] = None,
    json: options.Json = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also write an HTML page with the pictures.")
    ] = None,
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    exclude: options.Exclude = None,
    threads: options.Threads = None,
) -> None:
    """Group identical files and edited copies. Nothing is deleted or moved."""
    from lookalike import Collection
    from lookalike.reports.spreadsheet import groups_as_csv

    collection = Collection(*folders, profile=profile, exclude=exclude)
    other = Collection(*against, profile=collection.profile) if against else None
    if sheet:
        sheet = outputs.checked(
            sheet, collection.folders + (other.folders if other else []), [".html", ".htm"]
        )
    for each in filter(None, (collection, other)):
        update_quietly(each, no_update, threads)
    with progress_bar("Comparing") as progress:
        groups = collection.duplicates(other, progress=progress)
    spare = sum(group.spare_bytes for group in groups)
    summary = f"{counted(len(groups), 'group')}. Identical files take {spare / 1e6:,.1f} MB extra."
    if json:
        print_json({"groups": [group.as_dict() for group in groups], "spare_bytes": spare})
    elif csv:
        sys.stdout.buffer.write(groups_as_csv(groups))
    elif groups:
        _print(groups)
    say(summary)
    if sheet:
        from lookalike.evaluation.pages import write_page

        write_page(
            sheet,
            "duplicates.html",
            title="Duplicates",
            groups=groups,
            summary=summary,
            preview=collection.preview,
        )
        say(f"Wrote {sheet}")


def _print(groups: Sequence["Group"]) -> None:
    rows = [
        [
            number if member is group.best else "",
            member.relation,
            f"{member.width} x {member.height}",
            member.path,
            member.edit or "",
        ]
        for number, group in enumerate(groups, 1)
        for member in group
    ]
    print_table([">Group", "Relation", ">Pixels", "Picture", "Edit"], rows)
