"""Hits, groups and folders as tables for a terminal. Importing this loads no heavy library."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple, TextIO

from lookalike.reports.hit_notes import match_of, notes_on, reason_for, shows_evidence
from lookalike.reports.text import in_bytes, printable, shortened

if TYPE_CHECKING:
    from lookalike.catalogue.status import Status
    from lookalike.duplicates.cleaning.spares import Spare
    from lookalike.duplicates.groups import Group, Member
    from lookalike.duplicates.marks import Mark
    from lookalike.evaluation.tables import Table
    from lookalike.search.hits import Hit

_PIPE_WIDTH = 10_000
"""Wide enough that no path in a file or a pipe is folded."""
_SENTENCES, _LEAST_SENTENCE_WIDTH = ("Why", "Note"), 16


class TextTable(NamedTuple):
    """Rows under headers. A column whose header starts with `>` is aligned right.

    A column with nothing in it is left out.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""

    def write(self, stream: TextIO) -> None:
        """Lay the table out to the width of `stream`. Every cell is shown as plain text."""
        from rich import box, console, table, text
        from rich.cells import cell_len

        out = console.Console(file=stream, width=None if stream.isatty() else _PIPE_WIDTH)
        columns = [
            (name, [printable(cell) for cell in cells])
            for name, *cells in zip(self.columns, *self.rows, strict=True)
            if any(cell != "" for cell in cells)
        ]
        # Sentences wrap first, so that a path is folded only where it must be.
        rigid = ([name, *cells] for name, cells in columns if name not in _SENTENCES)
        room = out.width - sum(max(map(cell_len, cells)) + 2 for cells in rigid)
        grid = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for name, _ in columns:
            right = name.startswith(">")
            grid.add_column(
                text.Text(printable(name.removeprefix(">"))),
                justify="right" if right else "left",
                overflow="fold",
                no_wrap=right,
                max_width=max(room, _LEAST_SENTENCE_WIDTH) if name in _SENTENCES else None,
            )
        for row in zip(*(cells for _, cells in columns), strict=True):
            grid.add_row(*map(text.Text, row))
        if self.title:
            out.print(text.Text(printable(self.title), "bold"))
        out.print(grid)


def write_results(tables: Iterable[Table], stream: TextIO) -> None:
    """Write the tables of an evaluation, a tuning or a paper, each with its note."""
    for table in tables:
        first, *others = table.columns
        columns = [first, *(f">{name}" for name in others)]
        TextTable(columns, table.cells(), table.title).write(stream)
        print(f"{table.note}\n" if table.note else "", file=stream)


def hits_table(hits: Sequence[Hit], dated: bool = False) -> TextTable:
    """Tabulate hits: how well each matches, and why.

    Args:
        hits: One or more.
        dated: Whether to show date, place and camera too.
    """
    columns: dict[str, Sequence[object]] = {">Match": list(map(match_of, hits))}
    if shows_evidence(hits):
        columns[">Score"] = [f"{hit.score:.3f}" for hit in hits]
        for family, evidence in hits[0].evidence.items():
            shares = [hit.evidence.get(family) for hit in hits]
            header = f">{family} {evidence['weight']:.0%}"
            columns[header] = [f"{share['percentile']:.0f}" if share else "" for share in shares]
    if dated:
        columns[">Date"] = [hit.date.isoformat(" ", "minutes") for hit in hits]
    columns["Picture"] = list(map(_named, hits))
    columns["Why"] = list(map(reason_for, hits))
    if dated:
        columns["Place"] = [hit.place or "" for hit in hits]
        columns["Camera"] = [hit.camera or "" for hit in hits]
    return TextTable(list(columns), list(zip(*columns.values(), strict=True)))


def groups_table(groups: Sequence[Group]) -> TextTable:
    """Tabulate groups of duplicates, with one row for each member."""
    rows = [
        [
            number if member is group.best else "",
            member.relation,
            f"{member.width} x {member.height}" if member.width else "",
            in_bytes(member.size),
            shortened(member.path),
            shortened(member.match) if member.match else "",
            note_on(member, group),
        ]
        for number, group in enumerate(groups, 1)
        for member in group
    ]
    return TextTable([">Group", "Relation", ">Pixels", ">Size", "File", "Matches", "Note"], rows)


def note_on(member: Member, group: Group) -> str:
    """Say why a member is the best or how it differs from it, and what it belongs with."""
    companions = ", ".join(path.name for path in member.companions)
    notes = [
        group.reason if member is group.best else member.edit,
        "a link" if member.is_link else "",
        f"belongs with {companions}" if companions else "",
    ]
    return "; ".join(filter(None, notes))


def marks_table(marks: Sequence[Mark]) -> TextTable:
    """Tabulate marks of "not duplicates", with one row for each file."""
    rows: list[list[object]] = []
    for number, mark in enumerate(marks, 1):
        for place, (file, other) in enumerate(zip_longest(mark.files, mark.apart_from)):
            paths = (shortened(each.path) if each else "" for each in (file, other))
            rows.append(["" if place else number, *paths])
    return TextTable([">Mark", "Not duplicates", "Of"], rows)


def spares_table(files: Sequence[Spare]) -> TextTable:
    """Tabulate the files that cleaning moves, each beside the one that is kept."""
    rows = [
        [shortened(x.path), in_bytes(x.size), x.reason, shortened(x.kept) if x.kept else ""]
        for x in files
    ]
    return TextTable(["Spare", ">Size", "Why", "Kept"], rows)


def left_table(files: Sequence[Spare]) -> TextTable:
    """Tabulate the duplicates that cleaning does not move."""
    return TextTable(["Left alone", "Why"], [[shortened(x.path), x.reason] for x in files])


def folders_table(folders: Sequence[Status]) -> TextTable:
    """Tabulate indexed folders."""
    rows = [
        [
            x.folder + " (offline)" * x.offline,
            x.profile,
            x.model or "",
            f"{x.pictures:,}",
            len(x.skipped),
        ]
        for x in folders
    ]
    return TextTable(["Folder", "Profile", "Model", ">Pictures", ">Skipped"], rows)


def _named(hit: Hit) -> str:
    notes = ", ".join(notes_on(hit))
    return f"{shortened(hit.path)} ({notes})" if notes else str(shortened(hit.path))
