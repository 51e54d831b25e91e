"""Refuse a caller's argument of the wrong type, with a message that says what was wanted."""

import numbers
import os
from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Any

from lookalike.errors import InputError

FilePath = str | os.PathLike[str]
"""The path of a file or folder."""

Kind = type | UnionType | tuple[type, ...]
"""What `isinstance` takes."""


def check_type(name: str, value: object, kind: Kind, wanted: str) -> None:
    """Raise an InputError unless `value` is a `kind`, which `wanted` says in words."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {type(value).__name__}")


def check_count(name: str, value: object, least: int = 0) -> None:
    """Raise an InputError unless `value` is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{name} must be a whole number, not {type(value).__name__}")
    if int(value) < least:
        raise InputError(f"{name} must be {least} or more")


def listed(name: str, values: object, kind: Kind, wanted: str) -> list[Any]:
    """One `kind`, or several, as a list. None is an empty one.

    Raises:
        InputError: If anything else is among them.

    Example:
        >>> listed("formats", "png", str, "text")
        ['png']
    """
    if values is None:
        return []
    is_several = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    items = [*values] if is_several and not isinstance(values, kind) else [values]  # type: ignore[misc]
    for item in items:
        check_type(name, item, kind, wanted)
    return items
