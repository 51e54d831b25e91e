"""The commands that move files: `clean` and `restore`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli import options
from lookalike.cli.indexing import Updating
from lookalike.cli.terminal import print_json, progress_bar, say
from lookalike.reports.tables import left_table, spares_table
from lookalike.reports.text import counted, in_bytes, printable, shortened

if TYPE_CHECKING:
    from lookalike import Outcome, Plan


def clean(
    folders: options.Folders,
    copies: Annotated[
        bool,
        Option(
            "--copies", help="Also take confirmed copies that are the same picture, only worse."
        ),
    ] = False,
    keep: Annotated[
        list[Path] | None,
        Option(metavar="FOLDER", help="Move nothing out of this folder, and prefer its files."),
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Carry the plan out.")] = False,
    empty: Annotated[
        bool, Option("--empty", help="Plan to hand the files that are held to the system's trash.")
    ] = False,
    json: options.Json = False,
    *,
    indexing: Updating,
) -> None:
    """Plan to move spare files into a hidden holding folder. `restore` puts them back.

    By default only files with the same bytes are spare, and nothing needs to be indexed.
    """
    options.at_most_one_of(empty=empty, copies=copies)
    options.at_most_one_of(empty=empty, keep=keep)
    collection = indexing.open(folders)
    if copies:
        collection.clean(keep=keep or (), chosen=[])  # A mistyped --keep is refused at once.
        indexing.update(collection)
        for folder in _others(keep or [], collection.folders):
            indexing.update(indexing.open_beside(collection, [folder]))
    elif indexing.exclude and not empty:
        say("Without --copies nothing is indexed, so --exclude holds for this run alone.")
    with progress_bar("Comparing") as progress:
        plan = collection.clean(copies=copies, keep=keep or (), empty=empty, progress=progress)
    if not apply:
        _show(plan, json, {"applied": False})
        return say(_about_plan(plan, empty))
    with progress_bar("Moving") as progress:
        outcome = plan.apply(progress=progress)
    _show(outcome, json, {"applied": True})
    return say(_about_outcome(outcome, empty))


def restore(folders: options.Folders, json: options.Json = False) -> None:
    """Put back the files that `clean` has moved. Nothing is overwritten."""
    from lookalike import Collection

    outcome = Collection(*folders, profile="classic").restore()
    if json:
        print_json(outcome.as_dict())
    else:
        for file in outcome.files:
            print(printable(shortened(file.path)))
    for file in outcome.left:
        say(f"Not put back: {file.path}: {file.reason}")
    held = outcome.files or outcome.left
    say(f"Put back {_amount(outcome)}." if held else "No files are held.")


def _others(keep: list[Path], folders: Sequence[str]) -> list[Path]:
    """The folders to keep that are no part of the collection."""
    real = (path.expanduser().resolve() for path in keep)
    return [x for x in real if x.is_dir() and not any(map(x.is_relative_to, folders))]


def _show(result: Plan | Outcome, json: bool, more: dict[str, object]) -> None:
    if json:
        return print_json(more | result.as_dict())
    if result.files:
        spares_table(result.files).write(sys.stdout)
    if result.files and result.left:
        print()
    return left_table(result.left).write(sys.stdout) if result.left else None


def _about_plan(plan: Plan, empty: bool) -> str:
    if not plan.files:
        return "Nothing to hand to the trash." if empty else "Nothing to clean."
    fate = "would go to the trash" if empty else "would be moved, to free that space"
    return f"{_amount(plan)} {fate}. This is only a plan; --apply carries it out."


def _about_outcome(outcome: Outcome, empty: bool) -> str:
    if not outcome.files:
        return "Nothing was moved."
    if empty:
        return f"Handed {_amount(outcome)} to the trash."
    return (
        f"Moved {_amount(outcome)} to the holding folder. `lookalike restore FOLDER` undoes it; "
        "`lookalike clean FOLDER --empty --apply` hands them to the trash."
    )


def _amount(result: Plan | Outcome) -> str:
    return f"{counted(len(result.files), 'file')} ({in_bytes(result.bytes)})"
