"""Read relevance from a CSV file of paths and labels, or from TREC qrels."""

import csv
import io
import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from lookalike.errors import InputError
from lookalike.evaluation.judgements import Judgements, from_subfolders
from lookalike.pictures.formats import format_of

_PATH_HEADERS = {"path", "file", "filename", "filepath", "image", "imagepath", "picture", "name"}
_LABEL_HEADERS = {"label", "class", "category", "group", "classname", "tag"}
_QREL = re.compile(r"(\S+)\s+(?:\d+|Q0)\s+(\S+)\s+(-?\d+)")

Table = list[tuple[int, list[str]]]


def load_judgements(
    file: str | os.PathLike[str] | None, paths: Sequence[str], roots: Sequence[str]
) -> Judgements:
    """Read which pictures are relevant to which.

    Args:
        file: CSV or TREC qrels; None takes each subfolder as a class.
        paths: The indexed files.
        roots: The collection's folders.

    Raises:
        InputError: If the file cannot be read, is ambiguous, or makes no query.
    """
    judgements = from_subfolders(paths, roots) if file is None else _read(Path(file), paths, roots)
    if judgements.queries:
        return judgements
    if file is None:
        raise InputError("no subfolder holds two pictures; sort them by class, or give --labels")
    if judgements.unmatched:
        count, first = len(judgements.unmatched), judgements.unmatched[0]
        raise InputError(f"{count} entries of {file} match no indexed picture, such as '{first}'")
    raise InputError(
        f"{file} makes no two pictures relevant to each other; it needs rows of path and label"
    )


def _read(file: Path, paths: Sequence[str], roots: Sequence[str]) -> Judgements:
    try:
        text = file.expanduser().read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise InputError(f"cannot read {file}: {(error.strerror or '').lower()}") from None
    finder = _Finder(paths, [*roots, str(file.resolve().parent)])
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if lines and all(qrels := [_QREL.fullmatch(line) for line in lines]):
        return _from_qrels([match.groups() for match in qrels if match], finder, len(paths))
    try:
        tables = [_table(text, delimiter) for delimiter in ",;\t|"]
    except csv.Error as error:
        raise InputError(f"{file} is no CSV file: {error}") from None
    table = max(tables, key=lambda rows: sum(finder.count(row) for _, row in rows if len(row) > 1))
    return _from_table(table, finder, len(paths), file)


def _table(text: str, delimiter: str) -> Table:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(line, row) for line, row in rows if any(row)]


def _from_table(table: Table, finder: _Finder, count: int, file: Path) -> Judgements:
    start, path_column, label_column = _columns(table, finder, file)
    labels: dict[int, str] = {}
    spellings: dict[str, str] = {}
    unmatched = []
    for line, row in table[start:]:
        name, label = (row[x] if x < len(row) else "" for x in (path_column, label_column))
        if (position := finder.find(name)) is None:
            unmatched += [name] if name else []
        elif label:
            label = spellings.setdefault(_plain(" ".join(label.split()).rstrip(".")), label)
            if labels.setdefault(position, label) != label:
                raise InputError(
                    f"{file}, line {line}: '{name}' is labelled both '{labels[position]}' and "
                    f"'{label}'; give it one label, or use TREC qrels"
                )
    return Judgements(count, labels, unmatched=unmatched)


def _columns(table: Table, finder: _Finder, file: Path) -> tuple[int, int, int]:
    """Where the data starts, and which columns hold the path and the label."""
    first = next((i for i, (_, row) in enumerate(table) if finder.count(row)), len(table))
    for index in reversed(range(first)):
        names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in table[index][1]]
        paths, labels = (
            [i for i, x in enumerate(names) if x in known]
            for known in (_PATH_HEADERS, _LABEL_HEADERS)
        )
        if paths and len(labels) == 1:
            column = max(paths, key=lambda i: sum(finder.count(row[i : i + 1]) for _, row in table))
            return index + 1, column, labels[0]
    if first == len(table):
        return 0, 0, 1
    line, row = table[first]
    filled = [column for column, cell in enumerate(row) if cell]
    if len(filled) != 2:
        raise InputError(
            f"{file}, line {line}: expected a path and a label, found {len(filled)} values; "
            "name the two columns 'path' and 'label' in a header row"
        )
    path_column, label_column = sorted(filled, key=lambda column: not finder.count([row[column]]))
    start = next(
        i
        for i, (_, r) in enumerate(table)
        if i == first or format_of("".join(r[path_column : path_column + 1]))
    )
    return start, path_column, label_column


def _from_qrels(entries: Sequence[Sequence[str]], finder: _Finder, count: int) -> Judgements:
    grades: dict[int, dict[int, int]] = defaultdict(dict)
    unmatched: dict[str, None] = {}
    for *names, grade in entries:
        query, picture = found = [finder.find(unquote(x, errors="surrogateescape")) for x in names]
        unmatched |= {name: None for name, x in zip(names, found, strict=True) if x is None}
        if query is not None and picture is not None:
            grades[query][picture] = int(grade)
    return Judgements(count, grades=dict(grades), unmatched=list(unmatched))


class _Finder:
    """Finds a picture by its path: whole, relative to one of `bases`, or any unique ending."""

    def __init__(self, paths: Sequence[str], bases: Sequence[str]) -> None:
        self._bases = [_slashed(base) for base in bases]
        self._exact = {_slashed(path): position for position, path in enumerate(paths)}
        self._endings: dict[str, list[int]] = defaultdict(list)
        for path, position in self._exact.items():
            parts = _plain(path).split("/")
            for start in range(len(parts)):
                self._endings["/".join(parts[start:])].append(position)

    def count(self, names: Sequence[str]) -> int:
        return sum(bool(self._candidates(name)) for name in names)

    def find(self, name: str) -> int | None:
        if len(found := self._candidates(name)) > 1:
            raise InputError(
                f"the label for '{name}' fits {len(found)} pictures; give more of its path"
            )
        return found[0] if found else None

    def _candidates(self, name: str) -> list[int]:
        name = posixpath.normpath(_slashed(name))
        for base in self._bases:
            if (whole := posixpath.normpath(posixpath.join(base, name))) in self._exact:
                return [self._exact[whole]]
        if posixpath.isabs(name) and (real := _slashed(os.path.realpath(name))) in self._exact:
            return [self._exact[real]]
        return self._endings.get(_plain(name), [])


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
