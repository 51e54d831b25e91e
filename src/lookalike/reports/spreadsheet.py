"""Duplicate groups as CSV."""

import csv
import io
from collections.abc import Sequence

from lookalike.duplicates.groups import Group


def groups_as_csv(groups: Sequence[Group]) -> bytes:
    """Paths are absolute and quoted, so that no cell can start a formula."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["group", "path", "relation", "edit", "width", "height", "bytes"])
    for number, group in enumerate(groups, 1):
        for member in group:
            facts = member.relation, member.edit or "", member.width, member.height, member.size
            writer.writerow([number, spelled_out(str(member.path)), *facts])
    return text.getvalue().encode(errors="backslashreplace")


def spelled_out(path: str) -> str:
    """CSV may end up in a terminal. A line break is safe inside quotes; an escape is not."""
    return path.replace("\x1b", "\\x1b").replace("\x9b", "\\x9b")
