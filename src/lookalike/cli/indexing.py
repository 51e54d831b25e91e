"""The options of every command that indexes, and what it tells the user about an update."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lookalike.cli.options import offering
from lookalike.cli.terminal import progress_bar, say
from lookalike.reports.text import counted

if TYPE_CHECKING:
    from lookalike import Collection, Report, Unread

_DOING = {"pictures": "Indexing", "writing": "Reading writing", "films": "Films and pages"}
_LEFT = {"writing": "the writing in {}", "films": "the films or pages of {}"}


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
    skip: Annotated[
        list[str] | None,
        Option(
            metavar="writing,films",
            help="Leave out these passes, from now on. '' resets.",
            autocompletion=offering("writing", "films", "writing,films"),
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

    def open(self, folders: Sequence[Path]) -> Collection:
        """Open the folders as one collection. Nothing is indexed yet."""
        from lookalike import Collection

        return Collection(
            *folders,
            profile=self.profile,
            exclude=self.exclude,
            skip=None if self.skip is None else ",".join(filter(None, self.skip)),
            model=self.model,
            device=self.device,
        )

    def open_beside(self, collection: Collection, folders: Sequence[Path]) -> Collection:
        """Open other folders so that they can be compared with `collection`."""
        model = self.model or os.environ.get("LOOKALIKE_MODEL") or collection.model
        alike = replace(self, profile=collection.profile, model=model, exclude=None, skip=None)
        return alike.open(folders)

    def index(
        self,
        collection: Collection,
        passes: Sequence[str] | None = None,
        cluster: str | None = None,
    ) -> Report:
        """Update the index, with a progress bar for each pass."""
        with ExitStack() as bar:
            shown = bar.enter_context(progress_bar(_DOING["pictures"]))

            def begin(name: str) -> None:
                nonlocal shown
                bar.close()
                shown = bar.enter_context(progress_bar(_DOING.get(name, name.capitalize())))

            return collection.update(
                threads=self.threads,
                cluster=cluster,
                passes=passes,
                on_pass=begin,
                progress=lambda done, total: shown(done, total),
            )


@dataclass(frozen=True)
class Updating(Indexing):
    """The same, for commands that bring the index up to date before their own work."""

    no_update: Annotated[bool, Option("--no-update", help="Use the index as it is.")] = False

    def update(self, collection: Collection) -> None:
        """Index new pictures unless told not to. The slower passes are left to `index`."""
        if self.no_update:
            return
        report = self.index(collection, passes=["pictures"])
        if report.added or report.changed or report.removed or report.skipped:
            hint = " `lookalike status FOLDER` says why." if report.skipped else ""
            say(summary(report) + hint)
        if left := work_left(report.left):
            say(left)


def summary(report: Report) -> str:
    """Say in one line what an update did."""
    return (
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.described:,} described, {len(report.skipped):,} skipped."
    )


def work_left(left: Mapping[str, int]) -> str:
    """Say what the later passes have still to do; nothing if they are done."""
    parts = [
        _LEFT.get(name, "{}").format(counted(count, "file"))
        for name, count in left.items()
        if count
    ]
    advice = "`lookalike index FOLDER` finishes that."
    return f"Not searched yet: {' and '.join(parts)}. {advice}" if parts else ""


def unread_lines(unread: Sequence[Unread]) -> list[str]:
    """Say for each format how many files could not be read, and what would mend that."""
    counts = Counter[tuple[str, str | None]]()
    for kind in unread:
        counts[kind.format.upper(), kind.install] += kind.count
    return [
        f"Not read: {counted(count, f'{format} file')}."
        + (f" To read them, run in Lookalike's source folder: {install}" if install else "")
        for (format, install), count in counts.items()
    ]
