"""Keep built graphs in the user's cache folder, each named after its own checksum."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from lookalike.encoders.weights import cache_folder
from lookalike.errors import ModelError


def cached_file(name: str, suffix: str, build: Callable[[], bytes]) -> Path:
    """The file called `name`. Only one process builds it, and none sees it half written."""
    folder = cache_folder()
    pattern = f"{name}.*.{suffix}"
    if not any(folder.glob(pattern)):
        with FileLock(folder / f"{name}.lock"):
            if not any(folder.glob(pattern)):
                content, unfinished = build(), folder / f"{name}.part"
                with unfinished.open("wb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
                unfinished.replace(folder / f"{name}.{zlib.crc32(content):08x}.{suffix}")
    path = next(folder.glob(pattern))
    if path.suffixes[-2] != f".{_checksum(path):08x}":
        raise ModelError(f"the model file {path} is damaged; delete it, and it is built again")
    return path


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
