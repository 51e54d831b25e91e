"""The commands that look after the index: `index`, `status`, `export` and `forget`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lookalike.cli import options
from lookalike.cli.indexing import Indexing, Updating, summary, unread_lines, work_left
from lookalike.cli.terminal import print_json, say
from lookalike.errors import InputError
from lookalike.reports.tables import folders_table
from lookalike.reports.text import counted, printable

if TYPE_CHECKING:
    from lookalike import Status

_FIRST_MODEL = "google/siglip-base-patch16-224"
_MOVE_ON = (
    "For --inside and words in other languages, run: "
    "lookalike index FOLDER --model google/siglip2-base-patch16-224"
)


def index(
    folders: options.Folders,
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="A Dask scheduler whose workers describe the pictures."),
    ] = None,
    json: options.Json = False,
    *,
    indexing: Indexing,
) -> None:
    """Index new and changed pictures. An interrupted run goes on where it stopped."""
    report = indexing.index(indexing.open(folders), cluster=cluster)
    for path, reason in report.skipped:
        say(f"Skipped {path}: {reason}")
    for line in unread_lines(report.unread):
        say(line)
    if json:
        print_json(report.as_dict())
    else:
        print(summary(report))


def status(
    folders: Annotated[
        list[Path] | None, Argument(metavar="FOLDER", help="By default, every indexed folder.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Show what is indexed, and which files were skipped and why."""
    from lookalike import Collection, indexed_folders, store_folder

    if folders:
        collection = Collection(*folders, profile="classic")
        collection.check()
    found = collection.status() if folders else indexed_folders()
    if json:
        return print_json({"store": str(store_folder()), "folders": [x.as_dict() for x in found]})
    if found:
        folders_table(found).write(sys.stdout)
    lines = [] if found else ["Not indexed yet. Run: lookalike index FOLDER"]
    for entry in found:
        prefix = f"{entry.folder}: " if len(found) > 1 else ""
        lines += [prefix + note for note in _notes(entry)]
        lines += [f"Skipped {path}: {reason}" for path, reason in entry.skipped if folders]
    lines += unread_lines([kind for entry in found for kind in entry.unread])
    return print(*map(printable, [*lines, f"Store: {store_folder()}"]), sep="\n")


def _notes(entry: Status) -> list[str]:
    notes = [
        f"Excluded: {', '.join(entry.exclude)}" if any(entry.exclude) else "",
        f"Passes that are skipped: {', '.join(entry.skip)}" if entry.skip else "",
        work_left(entry.left),
        _MOVE_ON if entry.model == _FIRST_MODEL else "",
    ]
    return list(filter(None, notes))


def export(
    folders: options.Folders,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The file to write.")] = Path(
        "lookalike.npz"
    ),
    *,
    indexing: Updating,
) -> None:
    """Write `paths` and one matrix for each descriptor, for numpy.load."""
    import numpy as np

    from lookalike.reports.outputs import checked_output, replacing

    collection = indexing.open(folders)
    out = checked_output(out, [".npz"])
    indexing.update(collection)
    arrays = collection.export()
    with replacing(out) as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    print(printable(out))
    say(f"Exported {counted(len(arrays['paths']), 'picture')}.")


def forget(folders: options.Folders) -> None:
    """Erase a folder's previews, vectors and paths from the store. No picture is touched."""
    from lookalike import Collection

    collection = Collection(*folders, profile="classic")
    was_known, count = bool(collection.status()), collection.forget()
    if not was_known and not count:
        raise InputError(f"the store holds nothing of {', '.join(collection.folders)}")
    print(f"Forgot {counted(count, 'file')}.")
