"""Hits and duplicate groups as CSV in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from lookalike.catalogue.files import PictureFile
from lookalike.duplicates.groups import Group
from lookalike.search.hits import Hit

FILE_COLUMNS = ["path", "width", "height", "bytes", "taken", "place", "camera"]
HIT_COLUMNS = [
    "example", "rank", "path", "score", "confidence", "relation", "edit", "reason", "page", "time",
    *FILE_COLUMNS[1:],
]  # fmt: skip
GROUP_COLUMNS = ["group", "path", "relation", "edit", "width", "height", "bytes"]

# Where the separator is a semicolon or a tab, a spreadsheet does not see our quotes, so a cell
# may also start after one of those, or after a line break.
_BEFORE_A_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
_TERMINAL_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def as_csv(rows: Iterable[Sequence[object]], byte_order_mark: bool = False) -> bytes:
    r"""Write rows as CSV in UTF-8.

    Text that a spreadsheet could take for a formula gets an apostrophe before it, and control
    characters other than tabs and line breaks are spelled out.

    Args:
        rows: Text, numbers, and None for an empty cell.
        byte_order_mark: Start with one. Excel needs it to read UTF-8; other programs trip on it.

    Example:
        >>> as_csv([[1, "a;=1+1;.jpg"]])
        b'1,"a;\'=1+1;.jpg"\r\n'
    """
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if byte_order_mark else "utf-8", "backslashreplace")


def hit_rows(hits: Sequence[Hit], example: str = "") -> list[list[object]]:
    """Give one row of `HIT_COLUMNS` for each hit of one search."""
    return [_row(hit, HIT_COLUMNS, example=example, rank=n) for n, hit in enumerate(hits, 1)]


def hits_as_csv(hits: Sequence[Hit], example: str = "", byte_order_mark: bool = False) -> bytes:
    """Write a header and one row for each hit. See `as_csv`."""
    return as_csv([HIT_COLUMNS, *hit_rows(hits, example)], byte_order_mark)


def files_as_csv(files: Iterable[PictureFile], byte_order_mark: bool = False) -> bytes:
    """Write a header and one row for each file. See `as_csv`."""
    rows = (_row(file, FILE_COLUMNS) for file in files)
    return as_csv([FILE_COLUMNS, *rows], byte_order_mark)


def groups_as_csv(
    groups: Sequence[Group], byte_order_mark: bool = False, with_matches: bool = False
) -> bytes:
    """Write a header and one row for each member of each group. See `as_csv`.

    With `with_matches`, two more columns name the matching file on the other side, and its score.
    """
    columns = [*GROUP_COLUMNS, "match", "score"] if with_matches else GROUP_COLUMNS
    rows = [_row(x, columns, group=n) for n, group in enumerate(groups, 1) for x in group]
    return as_csv([columns, *rows], byte_order_mark)


def _row(file: PictureFile, columns: Sequence[str], **given: object) -> list[object]:
    given["bytes"] = file.size
    return [given[name] if name in given else getattr(file, name) for name in columns]


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = _TERMINAL_CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", str(value))
    return _BEFORE_A_FORMULA.sub(r"\1'", text)
