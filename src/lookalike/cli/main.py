"""The `lookalike` command: which commands there are, and how a run ends."""

import io
import logging
import os
import sys
import warnings
from typing import Annotated, NoReturn

import typer

from lookalike.cli import cleaning, duplicates, evaluate, folders, mosaic, serve
from lookalike.cli.option_groups import with_option_groups
from lookalike.cli.search.command import search
from lookalike.errors import LookalikeError
from lookalike.reports.text import printable

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with: lookalike search cat.jpg --in ~/Pictures",
)
for command in (
    search,
    folders.index,
    duplicates.duplicates,
    cleaning.clean,
    cleaning.restore,
    serve.serve,
    mosaic.map,
    evaluate.evaluate,
    evaluate.tune,
    evaluate.reproduce,
    folders.status,
    folders.export,
    folders.forget,
):
    app.command()(with_option_groups(command))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lookalike {version('lookalike')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find pictures by what they look like."""


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a file or a pipe its legacy code page, which cannot hold every name.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    messages = logging.getLogger("lookalike")
    messages.addHandler(_Messages())
    # Decoders grumble about damaged files; each such file gets one line of ours instead.
    warnings.filterwarnings("ignore", module="PIL")
    logging.getLogger("PIL").setLevel(logging.CRITICAL)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    try:
        status = app(sys.argv[1:] or ["--help"], standalone_mode=False, prog_name="lookalike")
        sys.stdout.flush()
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except BrokenPipeError:
        os._exit(141)
    except (LookalikeError, OSError) as error:
        _fail(str(error), 1)
    except KeyboardInterrupt, typer.Abort:
        status = 130
    if status == 130:
        _fail("interrupted; what was done so far is kept", 130)
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    print(f"lookalike: {printable(message)}", file=sys.stderr, flush=True)
    os._exit(status)  # A thread may be stuck in a decoder, and all that matters is committed.


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)
