"""One collection's derived arrays: memory-mapped files that only ever grow at the end.

A manifest in SQLite names each file and how much of it counts. Bytes are synced before the
manifest that covers them is committed, and covered bytes never change, so whoever holds a
`Generation` sees one fixed state.
"""

import json
import math
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from filelock import FileLock, Timeout

from lookalike.arrays import Array
from lookalike.store.database import Database

_ALWAYS_CHECKED_BYTES = 1 << 24
_BLOCK_BYTES = 1 << 20


class _Entry(TypedDict):
    file: str
    dtype: str
    shape: list[int]
    checksum: int
    modified: int


class Generation:
    """Named arrays, and `notes` on what they were built from."""

    def __init__(self, folder: Path, manifest: str = "") -> None:
        self.manifest = manifest
        self._folder = folder
        parsed = json.loads(manifest or '{"arrays": {}, "notes": {}}')
        self._entries: dict[str, _Entry] = parsed["arrays"]
        self.notes: dict[str, Any] = parsed["notes"]
        self._arrays = {name: self._map(entry) for name, entry in self._entries.items()}

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def length(self, name: str) -> int:
        """The rows of an array; 0 if there is none."""
        return len(self._arrays.get(name, ()))

    def file_of(self, name: str) -> str:
        """No other array ever has this file, nor this one after it is replaced."""
        return self._entries[name]["file"]

    def is_sound(self, again: bool) -> bool:
        """Reads the files touched since their last commit. The first check reads small ones too."""
        for name, entry in self._entries.items():
            array = self._arrays[name]
            touched = (self._folder / entry["file"]).stat().st_mtime_ns != entry["modified"]
            checked = touched or (not again and array.nbytes < _ALWAYS_CHECKED_BYTES)
            if checked and array.size and zlib.crc32(array.data) != entry["checksum"]:
                return False
        return True

    def _map(self, entry: _Entry) -> Array:
        shape = tuple(entry["shape"])
        if not math.prod(shape):
            return np.zeros(shape, entry["dtype"])
        return np.asarray(np.memmap(self._folder / entry["file"], entry["dtype"], "r", shape=shape))


class Draft(Generation):
    """The next generation, while it is being written."""

    def append(self, name: str, rows: Array) -> None:
        """Add rows at the end of an array, or start it with them."""
        old = self._entries.get(name) or _Entry(
            file=f"{secrets.token_hex(8)}.bin",
            dtype=rows.dtype.str,
            shape=[0, *rows.shape[1:]],
            checksum=0,
            modified=0,
        )
        data = np.ascontiguousarray(rows, old["dtype"]).reshape(-1).view(np.uint8).data
        path = self._folder / old["file"]
        path.touch(mode=0o600)
        with path.open("r+b") as stream:
            stream.seek(self._arrays[name].nbytes if name in self else 0)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        entry = self._entries[name] = old.copy()
        entry["shape"] = [old["shape"][0] + len(rows), *old["shape"][1:]]
        entry["checksum"] = zlib.crc32(data, old["checksum"])
        entry["modified"] = path.stat().st_mtime_ns
        self._arrays[name] = self._map(entry)

    def replace(self, name: str, array: Array) -> None:
        """Write an array anew, in another file."""
        self.drop(name)
        self.append(name, array)

    def drop(self, name: str) -> None:
        """Leave an array out, if it is there."""
        self._entries.pop(name, None)
        self._arrays.pop(name, None)

    def clear(self) -> None:
        """Leave out all arrays and notes."""
        self._entries, self._arrays, self.notes = {}, {}, {}

    def seal(self) -> set[str]:
        """Write `manifest`, and give the files that it names."""
        self.manifest = json.dumps({"arrays": self._entries, "notes": self.notes})
        return {entry["file"] for entry in self._entries.values()}


class ArrayStore:
    """The generations of one collection's arrays.

    Attributes:
        key: Names the collection, and the folder that holds its files.
        roots: The picture folders that the arrays are derived from.
    """

    def __init__(self, database: Database, key: str, roots: Sequence[str]) -> None:
        self._database, self.key, self.roots = database, key, list(roots)
        self._folder = database.private_folder("derived") / key
        self._lock = FileLock(f"{self._folder}.lock", mode=0o600)
        self._sound_manifest = ""

    def published(self) -> Generation:
        """The latest generation; an empty one if there is none, or if it is damaged."""
        with suppress(OSError):
            os.utime(self._folder)  # For `usage`.
        return self._open()

    def usage(self) -> tuple[float, int]:
        """When the arrays were last opened, in seconds since 1970, and the bytes that they take."""
        try:
            sizes = [path.stat().st_size for path in self._folder.iterdir()]
            return self._folder.stat().st_mtime, sum(sizes)
        except OSError:
            return 0.0, 0

    def is_being_edited(self) -> bool:
        """Whether some thread or process is writing the next generation."""
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def edit(self) -> Iterator[Draft]:
        """One editor at a time. The draft is published when the block ends well."""
        with self._database.explained(), self._lock:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            draft = self._open()
            yield draft
            in_use = draft.seal()
            self._sound_manifest = draft.manifest
            with self._database.transaction():
                self._database.run(
                    "INSERT OR REPLACE INTO array_stores VALUES (?, ?, ?)",
                    self.key,
                    json.dumps(self.roots),
                    draft.manifest,
                )
            for path in self._folder.iterdir():
                if path.name not in in_use:
                    with suppress(OSError):  # Windows keeps a mapped file; the next edit takes it.
                        path.unlink()

    def remove(self) -> None:
        """Delete all generations."""
        with self._database.explained(), self._lock:
            if self._folder.exists():
                shutil.rmtree(self._folder)
            with self._database.transaction():
                self._database.run("DELETE FROM array_stores WHERE key = ?", self.key)

    def erase(self) -> None:
        """Leave no byte of any generation, even while a process has it mapped.

        Windows cannot delete a mapped file. Such a file is overwritten, and evicted later.
        """
        with self._database.explained(), self._lock:
            with self._database.transaction():
                self._database.run(
                    "UPDATE array_stores SET roots = '[]', manifest = '' WHERE key = ?", self.key
                )
            deleted = [_delete_or_blank(path) for path in self._folder.glob("*")]
            if all(deleted):
                self.remove()

    def _open(self) -> Draft:
        found = self._database.run("SELECT manifest FROM array_stores WHERE key = ?", self.key)
        with suppress(OSError, ValueError):
            draft = Draft(self._folder, found[0][0] if found else "")
            if draft.is_sound(again=draft.manifest == self._sound_manifest):
                self._sound_manifest = draft.manifest
                return draft
        return Draft(self._folder)


def _delete_or_blank(path: Path) -> bool:
    """Whether the file is gone."""
    try:
        path.unlink()
    except PermissionError:
        with path.open("r+b") as stream:
            size = path.stat().st_size
            for start in range(0, size, _BLOCK_BYTES):
                stream.write(bytes(min(_BLOCK_BYTES, size - start)))
            stream.flush()
            os.fsync(stream.fileno())
        return False
    return True


def array_stores(database: Database) -> list[ArrayStore]:
    """The array stores of all collections."""
    found = database.run("SELECT key, roots FROM array_stores")
    return [ArrayStore(database, key, json.loads(roots)) for key, roots in found]
