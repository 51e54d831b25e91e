"""Gather the identical files of a collection, so that each picture is compared once."""

import os
from collections.abc import Callable, Container, Hashable, Iterable
from functools import cache
from pathlib import Path

from lookalike.catalogue.files import identity, is_current
from lookalike.catalogue.view import View
from lookalike.copies.identity import identity_key
from lookalike.copies.origin import LOSSLESS_FORMATS
from lookalike.duplicates.libraries import library_of
from lookalike.errors import UnreadablePicture
from lookalike.pictures.facts import read_facts
from lookalike.pictures.pool import run_in_worker
from lookalike.store.description import fact_columns
from lookalike.store.files import File

Twins = dict[int, list[File]]
"""Identical files, under the row of the first, which is the one to keep."""


def twins_in(view: View, keep_links: bool = False, paths: Container[str] | None = None) -> Twins:
    """The files that are there now as they were indexed. An offline file is nobody's duplicate.

    Args:
        view: The collection.
        keep_links: Whether several links to one file count as several files.
        paths: The only files to look at. By default all.
    """
    files, rows = view.listing
    row_of = {file.content: row for file, row in zip(files, rows.tolist(), strict=True)}
    files = files if paths is None else [file for file in files if file.path in paths]
    by_key: dict[Hashable, list[File]] = {}
    for file in map(_with_facts, filter(is_current, files)):
        by_key.setdefault(identity_key(file.hash, file.pixel_hash, file.facts), []).append(file)
    twins, in_library = {}, library_test()
    for same in by_key.values():
        if len(same) > 1:
            same.sort(key=lambda x: (not in_library(x), os.path.islink(x.path), *_seniority(x)))
            same = same if keep_links else _without_links(same)
        twins[row_of[same[0].content]] = same
    return twins


def library_test() -> Callable[[File], bool]:
    """Make a test of whether a file lies in another program's library. It asks once a folder."""

    @cache
    def holds(folder: str) -> bool:
        return library_of(Path(folder, "any")) is not None

    def in_library(file: File) -> bool:
        if os.path.islink(file.path):
            return library_of(file.path) is not None
        return holds(os.path.dirname(file.path))

    return in_library


def _with_facts(file: File) -> File:
    """Until its next update, a store of schema 1 has no facts, and hashes of only 8 bits."""
    if file.stored_facts is not None:
        return file
    try:
        facts = run_in_worker(read_facts, file.path)
    except UnreadablePicture:
        return file._replace(pixel_hash=b"")
    pixel_hash = b"" if facts.bit_depth > 8 else file.pixel_hash
    return file._replace(stored_facts=str(fact_columns(facts)[0]), pixel_hash=pixel_hash)


def _seniority(file: File) -> tuple[bool, int, int, str]:
    """A lossless file with a lossy one's very pixels is its export."""
    return file.format in LOSSLESS_FORMATS, file.modified, len(file.path), file.path


def _without_links(files: Iterable[File]) -> list[File]:
    first_names: dict[object, File] = {}
    for file in files:
        first_names.setdefault(identity(file.path), file)
    return list(first_names.values())
