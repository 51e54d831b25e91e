"""One HTML page that shows groups of duplicates with their pictures."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lookalike.catalogue.files import PictureFile
from lookalike.duplicates.groups import Group
from lookalike.errors import InputError
from lookalike.reports.pages import write_page
from lookalike.reports.tables import note_on


def write_groups(
    groups: Sequence[Group], summary: str, preview: Callable[[PictureFile], bytes], path: Path
) -> None:
    """Write the page, which needs no other file.

    Args:
        groups: What to show.
        summary: A sentence for the top.
        preview: Gives a small JPEG of a member.
        path: The file to write.
    """

    def preview_if_any(file: PictureFile) -> bytes:
        try:
            return preview(file)
        except InputError:  # Identical files are found without an index.
            return b""

    write_page(
        path,
        "duplicates.html",
        title="Duplicates",
        groups=groups,
        summary=summary,
        preview=preview_if_any,
        note_on=note_on,
    )
