"""Write a ZIP file as it is sent, in little memory."""

import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

_CHUNK_BYTES = 1024**2


class _Pipe(io.RawIOBase):
    """Keeps what is written until it is taken. It cannot seek, so `zipfile` never goes back."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(self._chunks[-1])

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def zipped(paths: Sequence[Path]) -> Iterator[bytes]:
    """The files, uncompressed, named by their paths from the folder that they share."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, name in zip(paths, _names(paths), strict=True):
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while chunk := source.read(_CHUNK_BYTES):
                    target.write(chunk)
                    yield pipe.take()
    yield pipe.take()


def _names(paths: Sequence[Path]) -> list[str]:
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    names = ("/".join(path.parts[shared:]).replace(":\\", "") for path in paths)
    # ZIP takes only Unicode. A backslash would be a separator on Windows.
    return [os.fsencode(x).decode(errors="backslashreplace").replace("\\", "%5C") for x in names]
