"""Marks of "not duplicates": keep them, and find which of today's files they speak of.

A mark follows a picture through a move and a change of tags. Among identical files it holds for
those that were marked, and a new one goes with the first of them, so that it is still reported.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from lookalike.indexing.describing import PREVIEW
from lookalike.store.database import Database
from lookalike.store.distinctions import MarkedFile, MarkTable
from lookalike.store.results import Results

Hashes = Mapping[str, bytes]
"""The hash of each file's bytes, by path."""

_OTHERS = -1


class Marks:
    """The marks of one store, as they were when this was made."""

    def __init__(self, database: Database) -> None:
        self._results, self._table = Results(database), MarkTable(database)
        self._marks = self._table.all()
        self._renew_looks()
        self._numbers: dict[bytes, set[int]] = defaultdict(set)
        for number, entries in self._marks.items():
            for key in (key for entry in entries for key in (entry.hash, entry.look) if key):
                self._numbers[key].add(number)

    def __bool__(self) -> bool:
        return bool(self._marks)

    def add(self, files: Hashes, others: Hashes) -> None:
        """Remember that no two of `files` are duplicates, nor any of them and one of `others`."""
        entries = [
            MarkedFile(path, hash, self._look(hash), path not in files)
            for path, hash in {**files, **others}.items()
        ]
        if _separates(entries) and not any(set(entries) == set(x) for x in self._marks.values()):
            self._table.add(entries)

    def remove(self, files: Hashes, only_together: bool = False) -> int:
        """Take files out of their marks, and count the marks that changed.

        Args:
            files: The files to take out.
            only_together: Whether to leave the marks that hold only one of them.
        """
        changed = {}
        for number, places in self._places(files).items():
            gone = set(places.values())
            if len(gone) > only_together:
                kept = [x for place, x in enumerate(self._marks[number]) if place not in gone]
                changed[number] = kept if _separates(kept) else []
        self._table.replace(changed)
        return len(changed)

    def parts(self, files: Hashes) -> list[list[str]]:
        """Split files so that no mark sets two of one part apart. Each joins the first it may."""
        sides: dict[str, dict[int, int]] = defaultdict(dict)
        for number, places in self._places(files).items():
            for path, place in places.items():
                sides[path][number] = _OTHERS if self._marks[number][place].is_other else place
        parts: list[tuple[list[str], dict[int, int]]] = []
        for path in files:
            own = sides[path]
            fitting = (
                x for x in parts if all(x[1].get(n, side) == side for n, side in own.items())
            )
            if (part := next(fitting, None)) is None:
                parts.append(part := ([], {}))
            part[0].append(path)
            part[1].update(own)
        return [paths for paths, _ in parts]

    def among(self, files: Hashes) -> list[tuple[list[str], list[str]]]:
        """For each mark that separates any of `files`: its own paths, and the others'."""
        names = {os.path.basename(x.path) for entries in self._marks.values() for x in entries}
        likely = {
            path: hash
            for path, hash in files.items()
            if hash in self._numbers or os.path.basename(path) in names
        }
        found = []
        for number, places in self._places(likely).items():
            entries, paths = self._marks[number], dict[int, str]()
            for path, place in places.items():
                if place not in paths or path == entries[place].path:
                    paths[place] = path
            if _separates([entries[place] for place in paths]):
                own = [path for place, path in paths.items() if not entries[place].is_other]
                found.append((own, [path for path in paths.values() if path not in own]))
        return found

    def _places(self, files: Hashes) -> dict[int, dict[str, int]]:
        """For each mark, which of its entries each file stands for."""
        looks = {hash: self._look(hash) for hash in set(files.values())} if self else {}
        concerned: dict[int, dict[str, MarkedFile]] = defaultdict(dict)
        for path, hash in files.items() if self else ():
            for number in {n for key in (hash, looks[hash]) for n in self._numbers.get(key, ())}:
                concerned[number][path] = MarkedFile(path, hash, looks[hash])
        return {n: _assigned(self._marks[n], concerned[n].values()) for n in sorted(concerned)}

    def _look(self, hash: bytes) -> bytes:
        content = self._results.content_of(hash) or 0
        preview = self._results.values(PREVIEW, [content]).get(content)
        return hashlib.sha256(preview).digest() if preview else b""

    def _renew_looks(self) -> None:
        """Marks of an older store have none, and a new decoder may draw another preview."""
        renewed = {
            number: [x._replace(look=self._look(x.hash) or x.look) for x in entries]
            for number, entries in self._marks.items()
        }
        self._table.replace({n: x for n, x in renewed.items() if x != self._marks[n]})
        self._marks = renewed


def _separates(entries: Sequence[MarkedFile]) -> bool:
    return len(entries) > 1 and not all(entry.is_other for entry in entries)


def _assigned(entries: Sequence[MarkedFile], files: Iterable[MarkedFile]) -> dict[str, int]:
    """A file stands for the entry of its path; else for one that has moved; else for any twin."""
    by_key: dict[bytes, list[int]] = defaultdict(list)
    for place, entry in enumerate(entries):
        for key in filter(None, (entry.hash, entry.look)):
            by_key[key].append(place)
    by_path = {entry.path: place for place, entry in enumerate(entries)}
    vacant = {place for place, entry in enumerate(entries) if not os.path.lexists(entry.path)}
    places = {}
    for file in files:
        alike = by_key[file.hash] or by_key[file.look]
        if by_path.get(file.path) in (*alike, *by_key[file.look]):
            places[file.path] = by_path[file.path]
        else:
            places[file.path] = min(alike, key=lambda x: (x not in vacant, not entries[x].is_other))
            vacant.discard(places[file.path])
    return places
