"""Keep what is built from a model in the user's cache folder, each file named by its checksum."""

import io
import os
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from filelock import FileLock

from lookalike.arrays import Array
from lookalike.encoders.weights import cache_folder
from lookalike.errors import ModelError


def cached_file(name: str, suffix: str, build: Callable[[], bytes]) -> Path:
    """The file called `name`. Only one process builds it, and none sees it half written.

    Raises:
        ModelError: If it no longer has its checksum.
    """
    path = _built_once(name, suffix, build)
    if path.suffixes[-2] != f".{_checksum(path):08x}":
        raise _damaged(path)
    return path


def cached_array(name: str, build: Callable[[], Array]) -> Array:
    """The array called `name`, mapped. Too little of it is ever read to pay for a checksum.

    Raises:
        ModelError: If its file is cut short, or is no array.
    """

    def content() -> bytes:
        stream = io.BytesIO()
        np.save(stream, build())
        return stream.getvalue()

    path = _built_once(name, "npy", content)
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (ValueError, EOFError, OSError) as error:  # Windows refuses to map past the end.
        raise _damaged(path) from error


def _built_once(name: str, suffix: str, build: Callable[[], bytes]) -> Path:
    folder, pattern = cache_folder(), f"{name}.*.{suffix}"
    if not any(folder.glob(pattern)):
        with FileLock(folder / f"{name}.lock"):
            if not any(folder.glob(pattern)):
                content, unfinished = build(), folder / f"{name}.part"
                try:
                    with unfinished.open("wb") as stream:
                        stream.write(content)
                        stream.flush()
                        os.fsync(stream.fileno())
                    unfinished.replace(folder / f"{name}.{zlib.crc32(content):08x}.{suffix}")
                finally:
                    unfinished.unlink(missing_ok=True)
    return next(folder.glob(pattern))


def _damaged(path: Path) -> ModelError:
    return ModelError(f"the model file {path} is damaged; delete it, and it is built again")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
