"""Narrow a search by what is known of each file."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from lookalike.errors import InputError
from lookalike.pictures.formats import FORMAT_OF_SUFFIX
from lookalike.pictures.walk import compile_patterns, matches
from lookalike.store.files import File
from lookalike.store.folders import is_within

Test = Callable[[File], bool]


@dataclass(frozen=True)
class Filter:
    """Every condition that is set must hold.

    Attributes:
        under: A subfolder, absolute or relative to the collection's folders.
        pattern: A shell pattern for the name or path, such as `*logo*`.
        formats: Formats or extensions, such as `("png", "svg")`.
        transparent: Whether the picture has transparent parts.
        min_size, max_size: Bounds on the longer side, in pixels.
        after, before: The file was last modified on or after, or before, this day or moment.
    """

    under: str | os.PathLike[str] | None = None
    pattern: str | None = None
    formats: Sequence[str] = ()
    transparent: bool | None = None
    min_size: int | None = None
    max_size: int | None = None
    after: date | None = None
    before: date | None = None

    def test(self, roots: Sequence[str]) -> Test | None:
        """None if no condition is set."""
        tests = [*self._path_tests(roots), *self._picture_tests()]
        if self.after or self.before:
            start = _nanoseconds(self.after) if self.after else -math.inf
            end = _nanoseconds(self.before) if self.before else math.inf
            tests.append(lambda file: start <= file.modified < end)
        return (lambda file: all(test(file) for test in tests)) if tests else None

    def _path_tests(self, roots: Sequence[str]) -> list[Test]:
        tests: list[Test] = []
        if self.under:
            under = os.path.expanduser(self.under)
            folders = [os.path.normpath(os.path.join(root, under)) for root in roots]
            folders.append(os.path.realpath(under))
            tests.append(lambda file: any(is_within(file.path, folder) for folder in folders))
        if self.pattern:
            pattern = compile_patterns([self.pattern])
            tests.append(
                lambda f: any(matches(pattern, f.path, r) for r in roots if is_within(f.path, r))
            )
        return tests

    def _picture_tests(self) -> list[Test]:
        tests: list[Test] = []
        if self.formats:
            names = [self.formats] if isinstance(self.formats, str) else self.formats
            formats = {_format(part) for name in names for part in name.split(",")}
            tests.append(lambda file: file.format in formats)
        if self.transparent is not None:
            tests.append(lambda file: file.transparent == self.transparent)
        if self.min_size is not None or self.max_size is not None:
            least, most = self.min_size or 0, math.inf if self.max_size is None else self.max_size
            tests.append(lambda file: least <= max(file.width, file.height) <= most)
        return tests


def _format(name: str) -> str:
    name, formats = name.strip().lower().lstrip("."), dict.fromkeys(FORMAT_OF_SUFFIX.values())
    if name not in formats and name not in FORMAT_OF_SUFFIX:
        raise InputError(f"no format '{name}'; choose from {', '.join(formats)}")
    return FORMAT_OF_SUFFIX.get(name, name)


def _nanoseconds(day: date) -> float:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    return moment.timestamp() * 1e9 if moment.year >= 1970 else 0
