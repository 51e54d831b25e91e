"""Arguments and options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

Folders = Annotated[
    list[Path],
    Argument(metavar="FOLDER", help="One or more folders, which form one collection."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
Labels = Annotated[
    Path | None,
    Option(metavar="FILE", help="A CSV of path and label, or TREC qrels; by default subfolders."),
]


def offering(*choices: str) -> Callable[[], Sequence[str]]:
    """Make a function that offers `choices` to the shell's completion."""
    return lambda: choices


def method_names() -> list[str]:
    """Offer the methods to the shell's completion."""
    from lookalike import METHODS

    return list(METHODS)


def parse_settings(settings: Sequence[str] | None) -> dict[str, str]:
    """Turn the values of `--set` into a method's options.

    Example:
        >>> parse_settings(["rings=2"])
        {'rings': '2'}
    """
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(equals for _, equals, _ in pairs):
        raise BadParameter("write it like --set rings=2.", param_hint="--set")
    return {name.strip(): value.strip() for name, _, value in pairs}


def only_one[T](values: Sequence[T] | None, option: str) -> T | None:
    """Give the value of an option that is declared as a list so that a repeat can be refused.

    Raises:
        BadParameter: It was given more than once, and all but one value would be dropped.
    """
    if values and len(values) > 1:
        raise BadParameter("give it only once.", param_hint=option)
    return values[0] if values else None


def at_most_one_of(**given: object) -> None:
    """Refuse options that contradict each other. Each keyword is an option's name."""
    chosen = [f"--{name.replace('_', '-')}" for name, value in given.items() if value]
    if len(chosen) > 1:
        raise BadParameter(f"{chosen[0]} and {chosen[1]} do not go together.")
