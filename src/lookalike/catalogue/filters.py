"""Narrow a search by what is known of each file."""

import math
import numbers
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from lookalike.arguments import check_type, listed
from lookalike.errors import InputError
from lookalike.pictures.formats import FILM_FORMATS, FORMAT_OF_SUFFIX
from lookalike.pictures.walk import compile_patterns, is_within, matches
from lookalike.store.files import File
from lookalike.store.terms import required_terms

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
        after, before: A file's `date` is on or after, or before, this day or moment. As text, a
            year or a month stands for its first day: `2008`, `2008-10`, `2008-10-22`.
        place: The town, region or country where it was taken. Commas narrow it: `Paris, Texas`.
        camera: Words of the camera's maker or model, such as `canon 6d`.
        written: Words that must all be in its writing, title, caption, keywords or file name.
            Words in double quotes must stand together.

    Raises:
        InputError: If a value has the wrong type, or is no known format or no date.

    Example:
        >>> Filter(formats="png", after="2008-10").after
        datetime.date(2008, 10, 1)
    """

    under: str | os.PathLike[str] | None = None
    pattern: str | None = None
    formats: Sequence[str] = ()
    transparent: bool | None = None
    min_size: int | None = None
    max_size: int | None = None
    after: date | str | None = None
    before: date | str | None = None
    place: str | None = None
    camera: str | None = None
    written: str | None = None

    def __post_init__(self) -> None:
        check_type("under", self.under, str | os.PathLike | None, "a path")
        check_type("pattern", self.pattern, str | None, "text")
        check_type("transparent", self.transparent, bool | np.bool_ | None, "True or False")
        check_type("min_size", self.min_size, numbers.Real | None, "a number")
        check_type("max_size", self.max_size, numbers.Real | None, "a number")
        names = listed("formats", self.formats, str, "names such as 'png'")
        formats = tuple(_format(part) for name in names for part in name.split(","))
        object.__setattr__(self, "formats", formats)
        object.__setattr__(self, "after", _date("after", self.after))
        object.__setattr__(self, "before", _date("before", self.before))
        for name in ("place", "camera", "written"):
            check_type(name, text := getattr(self, name), str | None, "text")
            object.__setattr__(self, name, text := (text or "").strip() or None)
            if text:
                required_terms(text)  # This refuses what has no letters, or far too many.

    def __bool__(self) -> bool:
        """Whether any condition is set."""
        return any(value not in (None, (), "") for value in vars(self).values())

    def file_test(self, roots: Sequence[str]) -> Test | None:
        """The conditions on a file's path, format and size, as one test. None if none is set."""
        tests = [*self._path_tests(roots), *self._picture_tests()]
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
            tests.append(lambda file: file.format in self.formats)
        if self.transparent is not None:
            tests.append(lambda file: file.transparent == self.transparent)
        if self.min_size is not None or self.max_size is not None:
            least, most = self.min_size or 0, math.inf if self.max_size is None else self.max_size
            tests.append(lambda file: least <= max(file.width, file.height) <= most)
        return tests


def _format(name: str) -> str:
    name, formats = name.strip().lower().lstrip("."), dict.fromkeys(FORMAT_OF_SUFFIX.values())
    formats |= dict.fromkeys(FILM_FORMATS)
    if name not in formats and name not in FORMAT_OF_SUFFIX:
        raise InputError(f"no format '{name}'; choose from {', '.join(formats)}")
    return FORMAT_OF_SUFFIX.get(name, name)


def _date(name: str, value: date | str | None) -> date | None:
    check_type(name, value, date | str | None, "a date, or text such as '2008-10'")
    if not isinstance(value, str):
        return value
    try:
        if day := re.fullmatch(r"(\d{4})(?:[-/](\d\d?))?(?:[-/](\d\d?))?", value.strip()):
            return date(*(int(part or 1) for part in day.groups()))
        return datetime.fromisoformat(value.strip())
    except ValueError:
        raise InputError(f"'{value}' is no date; write 2008, 2008-10 or 2008-10-22") from None
