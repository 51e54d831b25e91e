"""Apply a filter to a view. Dates, places, cameras and words are compared as whole columns."""

import math
import os
import re
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Array, Mask, Rows
from lookalike.catalogue import places
from lookalike.catalogue.dates import date_of, seconds_of
from lookalike.catalogue.filters import Filter, Test
from lookalike.catalogue.view import View
from lookalike.store.annotations import Annotations
from lookalike.store.files import File
from lookalike.store.terms import Term, name_tokens, required_terms, tokens_of
from lookalike.store.writing import Writing


class Selection:
    """The rows and files of a view that meet a filter. Make one with `select`.

    Attributes:
        terms: The words and phrases that must be written in a file, or be in its name.
    """

    def __init__(self, view: View, where: Filter, working_folder: str) -> None:
        self._view, self._start, self._end = view, -math.inf, math.inf
        self._allowed = view.snapshot.alive.copy()
        self._tests: list[Test] = []
        self.terms = required_terms(where.written) if where.written else []
        if where.place:
            self._keep(_taken_in(view, where.place))
        if where.camera:
            self._keep(_taken_with(view, where.camera))
        for term in self.terms:
            self._keep_written(term)
        if where.after or where.before:
            self._keep_dates(where.after, where.before)
        if test := where.file_test(view.roots):
            files, rows = view.listing
            self._allowed &= _mask(view, rows[np.fromiter(map(test, files), bool, len(files))])
            self._tests.append(test)

    @cached_property
    def rows(self) -> Rows:
        """All rows that have a file which passes, and perhaps a few whose files each fail."""
        return np.flatnonzero(self._allowed)

    def passing(self, files: Sequence[File]) -> list[File]:
        """Those of some files of the view that meet every condition."""
        rows = self._view.row_of(np.array([file.content for file in files], int))
        allowed = compress(files, (rows >= 0) & self._allowed[rows]) if len(self.rows) else ()
        return [file for file in allowed if all(test(file) for test in self._tests)]

    def newest(self, count: int | None) -> Rows:
        """The first `count` of `rows`, by the date of each one's newest file that is in range."""
        rows, dates = self._view.cached(_dates)
        wanted = self._allowed[rows] & (dates >= self._start) & (dates < self._end)
        latest = np.full(len(self._allowed), -np.inf)
        np.maximum.at(latest, rows[wanted], dates[wanted].astype(float))
        rows = self.rows
        if count and count < len(rows):
            rows = rows[latest[rows] >= np.partition(latest[rows], -count)[-count]]
        return rows[np.lexsort((self._view.snapshot.order[rows], -latest[rows]))][:count]

    def _keep(self, contents: Rows) -> None:
        self._allowed &= _mask(self._view, self._view.row_of(contents))

    def _keep_written(self, term: Term) -> None:
        view = self._view
        written = _mask(view, view.cached(written_in, term).rows)
        self._allowed &= written | _mask(view, _named(view, term))
        self._tests.append(
            lambda file: bool(written[view.row_of(file.content)]) or is_named(file, term)
        )

    def _keep_dates(self, after: date | str | None, before: date | str | None) -> None:
        if isinstance(after, date):
            self._start = seconds_of(after)
        if isinstance(before, date):
            self._end = seconds_of(before)
        rows, dates = self._view.cached(_dates)
        self._allowed &= _mask(self._view, rows[(dates >= self._start) & (dates < self._end)])
        self._tests.append(lambda file: self._start <= seconds_of_file(file) < self._end)


class Holders(NamedTuple):
    """The rows in which a term is written, and the `Likeness` of each."""

    rows: Rows
    likenesses: Array


def select(view: View, where: Filter) -> Selection:
    """Apply a filter. The result is kept with the view.

    Raises:
        InputError: If the filter names an unknown place.
    """
    return view.cached(Selection, where, os.getcwd())  # `under` may be a relative path.


def written_in(view: View, term: Term) -> Holders:
    """The rows whose writing or metadata holds a term. Call it through `view.cached`."""
    contents, likenesses = Writing(view.database).holders(term, lambda ids: view.row_of(ids) >= 0)
    return Holders(view.row_of(contents), likenesses)


def is_named(file: File, term: Term) -> bool:
    """Whether a file's name holds a term."""
    return term.in_names in name_tokens(file.path)


def seconds_of_file(file: File) -> int:
    """The date by which a file is filtered and sorted, as `seconds_of` counts."""
    if file.date is not None:
        return file.date
    return seconds_of(date_of(file.path, file.modified, file.facts.taken))


def _mask(view: View, rows: Rows) -> Mask:
    mask = np.zeros(len(view.snapshot.alive) + 1, bool)  # The last takes each -1.
    mask[rows] = True
    return mask[:-1]


def _dates(view: View) -> tuple[Rows, Array]:
    """The row and the date of each file."""
    contents, dates = Annotations(view.database).dates(view.scopes)
    rows = view.row_of(contents)
    return rows[rows >= 0], dates[rows >= 0]


def _names(view: View) -> tuple[Rows, bytes, Array]:
    """The row of each file, all their names, and where each name but the last ends."""
    contents, text = Annotations(view.database).names(view.scopes)
    names = text.encode()
    return view.row_of(contents), names, np.flatnonzero(np.frombuffer(names, np.uint8) == ord(","))


def _named(view: View, term: Term) -> Rows:
    rows, names, ends = view.cached(_names)
    starts = [found.start() for found in re.finditer(term.in_names.encode(), names)]
    return rows[np.searchsorted(ends, starts)]


def _places(view: View) -> tuple[Rows, Rows]:
    """The contents that have a position, and the numbers of their places."""
    contents, codes = Annotations(view.database).places(places.current_codes())
    return contents, places.numbers_of(codes)


def _taken_in(view: View, place: str) -> Rows:
    contents, numbers = view.cached(_places)
    return contents[places.places_called(place)[numbers]]


def _cameras(view: View) -> dict[str, Rows]:
    return Annotations(view.database).cameras()


def _taken_with(view: View, camera: str) -> Rows:
    """Each word must stand in the camera's name, in any order. A number must stand there whole."""
    patterns = [
        re.sub(r"\d+", r"(?<![0-9])\g<0>(?![0-9])", " ?".join(re.findall(r"\d+|\D", token)))
        for token in tokens_of(camera)
    ]
    found = [
        contents
        for name, contents in view.cached(_cameras).items()
        if all(re.search(pattern, " ".join(tokens_of(name))) for pattern in patterns)
    ]
    return np.concatenate([np.zeros(0, int), *found])
