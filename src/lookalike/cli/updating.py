"""Update a collection, and tell the user what happened."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lookalike.cli.terminal import progress_bar, say
from lookalike.cli.text import counted

if TYPE_CHECKING:
    from lookalike import Collection, Report
    from lookalike.indexing.report import Unread


def update_quietly(collection: "Collection", skip: bool, threads: int | None) -> None:
    """For commands whose result is something else: speak only if anything changed."""
    if not skip:
        with progress_bar("Indexing") as progress:
            report = collection.update(threads=threads, progress=progress)
        if report.added or report.changed or report.removed or report.skipped:
            say(
                summary(report) + (" `lookalike status FOLDER` says why." if report.skipped else "")
            )


def summary(report: "Report") -> str:
    return (
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.described:,} described, {len(report.skipped):,} skipped."
    )


def unread_lines(unread: Sequence["Unread"]) -> list[str]:
    return [
        f"Not read: {counted(kind.count, f'{kind.format.upper()} file')}"
        + (
            f". To read them, run in Lookalike's source folder: {kind.install}"
            if kind.install
            else "."
        )
        for kind in unread
    ]
