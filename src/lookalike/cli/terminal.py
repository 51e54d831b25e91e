"""Tables on stdout; progress and messages on stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lookalike.cli.text import printable

if TYPE_CHECKING:
    from lookalike.evaluation.tables import Table

_QUIET_SECONDS, _LOG_SECONDS = 0.4, 15
_PIPE_WIDTH = 1000


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """A column whose name starts with `>` is aligned right."""
    from rich import box, console, table, text

    grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in columns:
        right = name.startswith(">")
        header = text.Text(printable(name.removeprefix(">")))
        grid.add_column(
            header, justify="right" if right else "left", overflow="fold", no_wrap=right
        )
    for row in rows:
        grid.add_row(*(text.Text(printable(cell)) for cell in row))
    out = console.Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    if title:
        out.print(text.Text(printable(title), "bold"))
    out.print(grid)


def print_tables(tables: Iterable["Table"]) -> None:
    for table in tables:
        first, *others = table.columns
        print_table([first, *(f">{name}" for name in others)], table.cells(), table.title)
        print(f"{table.note}\n" if table.note else "")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Shows nothing for quick work, and a line now and then where stderr is no terminal."""
    start = logged = time.monotonic()
    show: Callable[[int, int, str], None] | None = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal show, logged
            now = time.monotonic()
            rate = f"{done / max(now - start, 1e-9):,.1f}/s"
            if sys.stderr.isatty() and now - start > _QUIET_SECONDS:
                show = show or stack.enter_context(_live_bar(label))
                show(done, total, rate)
            elif done and now - logged > _LOG_SECONDS:
                logged, left = now, (total - done) * (now - start) / done
                say(f"{label}: {done:,} of {total:,}, {rate}, {left:,.0f} s left")

        yield report


@contextmanager
def _live_bar(label: str) -> Iterator[Callable[[int, int, str], None]]:
    from rich import console, progress

    columns = label, progress.BarColumn(), progress.MofNCompleteColumn(), "{task.description}"
    stderr = console.Console(stderr=True)
    with progress.Progress(
        *columns, progress.TimeRemainingColumn(), "left", console=stderr, transient=True
    ) as bar:
        task = bar.add_task("")
        yield lambda done, total, rate: bar.update(
            task, completed=done, total=total, description=rate
        )
