"""Results on stdout; progress and messages on stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from lookalike.reports.text import printable

_QUIET_SECONDS, _LOG_SECONDS = 0.4, 15


def say(message: str) -> None:
    """Print one line on stderr, with control characters spelled out."""
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    """Print a result as JSON, in ASCII."""
    print(json.dumps(value, indent=2))


def print_bytes(data: bytes) -> None:
    """Print what is already encoded, such as CSV or exact paths."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@contextmanager
def progress_bar(label: str, shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with the steps done and their total.

    Quick work shows nothing. Where stderr is no terminal, a line is printed now and then.

    Args:
        label: What is being done.
        shown: False where results that are printed meanwhile show the progress themselves.
    """
    start = logged = time.monotonic()
    last = 0
    show: Callable[[int, int, str], None] | None = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal show, logged, start, last
            if not shown:
                return
            now = time.monotonic()
            if done < last:  # A new stage of the work counts from zero.
                start = now
            last = done
            rate = f"{done / max(now - start, 1e-9):,.1f}/s"
            if sys.stderr.isatty() and (show or now - start > _QUIET_SECONDS):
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
