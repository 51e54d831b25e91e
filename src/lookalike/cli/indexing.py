"""The options of every command that indexes, and what it tells the user about an update."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli.options import offering
from lookalike.cli.terminal import progress_bar, say
from lookalike.reports.text import counted

if TYPE_CHECKING:
    from lookalike import Collection, Report, Unread


@dataclass(frozen=True)
class Indexing:
    """How pictures are indexed."""

    profile: Annotated[
        str | None,
        Option(
            metavar="best|fast|classic",
            help="By default the folder's last profile, else best.",
            autocompletion=offering("best", "fast", "classic"),
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN", help="Leave out matching files and folders, from now on. '' resets."
        ),
    ] = None
    threads: Annotated[
        int | None,
        Option(metavar="N", help="Pictures to describe at once; by default enough for all cores."),
    ] = None
    model: Annotated[
        str | None,
        Option(
            metavar="NAME|FOLDER",
            help="A known model, or a folder that holds one; by default the folder's last.",
        ),
    ] = None
    device: Annotated[
        str | None,
        Option(metavar="NAME", help="An installed ONNX Runtime provider; by default cpu."),
    ] = None

    def open(self, folders: Sequence[Path]) -> "Collection":
        """Open the folders as one collection. Nothing is indexed yet."""
        from lookalike import Collection

        return Collection(
            *folders,
            profile=self.profile,
            exclude=self.exclude,
            model=self.model,
            device=self.device,
        )

    def open_beside(self, collection: "Collection", folders: Sequence[Path]) -> "Collection":
        """Open other folders so that they can be compared with `collection`."""
        model = self.model or os.environ.get("LOOKALIKE_MODEL") or collection.model
        return replace(self, profile=collection.profile, model=model, exclude=None).open(folders)


@dataclass(frozen=True)
class Updating(Indexing):
    """The same, for commands that bring the index up to date before their own work."""

    no_update: Annotated[bool, Option("--no-update", help="Use the index as it is.")] = False

    def update(self, collection: "Collection") -> None:
        """Update the index unless told not to, and speak only if anything changed."""
        if self.no_update:
            return
        with progress_bar("Indexing") as progress:
            report = collection.update(threads=self.threads, progress=progress)
        if report.added or report.changed or report.removed or report.skipped:
            hint = " `lookalike status FOLDER` says why." if report.skipped else ""
            say(summary(report) + hint)


def summary(report: "Report") -> str:
    """Say in one line what an update did."""
    return (
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.described:,} described, {len(report.skipped):,} skipped."
    )


def unread_lines(unread: Sequence["Unread"]) -> list[str]:
    """Say for each format how many files could not be read, and what would mend that."""
    counts = Counter[tuple[str, str | None]]()
    for kind in unread:
        counts[kind.format.upper(), kind.install] += kind.count
    return [
        f"Not read: {counted(count, f'{format} file')}."
        + (f" To read them, run in Lookalike's source folder: {install}" if install else "")
        for (format, install), count in counts.items()
    ]
