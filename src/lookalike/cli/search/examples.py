"""The examples of a search: named as arguments, or for `--each` in folders or on stdin."""

import codecs
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from typer import BadParameter

from lookalike.errors import InputError

_STDIN = Path("-")


def check_examples(examples: Sequence[Path], folders: Sequence[str]) -> None:
    """Refuse an example that is not there, unless it may be an offline picture of `folders`."""
    for example in examples:
        path = example.expanduser()
        if path.is_dir():
            raise InputError(f"{example} is a folder; look in it with --in, or for it with --each")
        may_be_offline = any(map(Path(os.path.realpath(path)).is_relative_to, folders))
        if not path.is_file() and not may_be_offline:
            raise InputError(f"there is no file {example}; to search by words, use --text")


def each_example(arguments: Sequence[Path], folders: Sequence[str]) -> list[Path]:
    """List the examples of `--each`.

    Args:
        arguments: Files, folders that stand for their pictures, and `-` for the paths on stdin.
            None at all also means stdin.
        folders: The collection's folders.
    """
    from lookalike import picture_files

    if not arguments and sys.stdin.isatty():
        raise BadParameter("--each needs examples: files, a folder, or paths on stdin.")
    examples = []
    for argument in arguments or [_STDIN]:
        if argument == _STDIN:
            examples += _paths_on_stdin()
        elif argument.expanduser().is_dir():
            examples += picture_files(argument)
        else:
            check_examples([argument], folders)
            examples.append(argument)
    return examples


def _paths_on_stdin() -> list[Path]:
    """One on each line, or each ended by NUL as `find -print0` writes them."""
    data = sys.stdin.buffer.read().removeprefix(codecs.BOM_UTF8)
    lines = data.split(b"\0") if b"\0" in data else data.splitlines()
    return [Path(os.fsdecode(line)) for line in lines if line]
