"""The commands that look after the index: `index`, `status`, `export` and `forget`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lookalike.cli import options, outputs
from lookalike.cli.terminal import print_json, print_table, progress_bar, say
from lookalike.cli.text import counted, printable
from lookalike.cli.updating import summary, unread_lines, update_quietly
from lookalike.errors import InputError


def index(
    folders: options.Folders,
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="A Dask scheduler whose workers describe the pictures."),
    ] = None,
    json: options.Json = False,
    profile: options.Profile = None,
    exclude: options.Exclude = None,
    threads: options.Threads = None,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Index new and changed pictures. An interrupted run goes on where it stopped."""
    from lookalike import Collection
    from lookalike.indexing.report import count_unread

    collection = Collection(*folders, profile=profile, exclude=exclude, model=model, device=device)
    with progress_bar("Indexing") as progress:
        report = collection.update(threads=threads, cluster=cluster, progress=progress)
    for path, reason in report.skipped:
        say(f"Skipped {path}: {reason}")
    for line in unread_lines(count_unread(path for path, _ in report.skipped)):
        say(line)
    if json:
        print_json(asdict(report))
    else:
        print(summary(report))


def status(
    folders: Annotated[
        list[Path] | None, Argument(metavar="FOLDER", help="By default, every indexed folder.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Show what is indexed, and which files were skipped and why."""
    from lookalike import Collection, indexed_folders
    from lookalike.indexing.report import count_unread
    from lookalike.store.database import store_folder

    found = indexed_folders()
    if folders:
        collection = Collection(*folders, profile="classic")
        collection.check()
        found = collection.status()
    if json:
        return print_json({"store": str(store_folder()), "folders": [asdict(x) for x in found]})
    rows = [
        [x.folder, x.profile + " (offline)" * x.offline, f"{x.pictures:,}", len(x.skipped)]
        for x in found
    ]
    if rows:
        print_table(["Folder", "Profile", ">Pictures", ">Skipped"], rows)
    lines = [] if rows else ["Not indexed yet. Run: lookalike index FOLDER"]
    for entry in found:
        lines += [f"Excluded: {', '.join(entry.exclude)}"] if any(entry.exclude) else []
        lines += [f"Skipped {path}: {reason}" for path, reason in entry.skipped if folders]
    lines += unread_lines(count_unread({path for entry in found for path, _ in entry.skipped}))
    return print(*map(printable, [*lines, f"Store: {store_folder()}"]), sep="\n")


def export(
    folders: options.Folders,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The file to write.")] = Path(
        "lookalike.npz"
    ),
    no_update: options.NoUpdate = False,
    profile: options.Profile = None,
    threads: options.Threads = None,
) -> None:
    """Write `paths` and one matrix for each descriptor, for numpy.load."""
    import numpy as np

    from lookalike import Collection

    collection = Collection(*folders, profile=profile)
    out = outputs.checked(out, collection.folders, [".npz"])
    update_quietly(collection, no_update, threads)
    arrays = collection.export()
    with out.open("wb") as stream:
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
