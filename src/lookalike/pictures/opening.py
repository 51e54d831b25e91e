"""Open a file or bytes for a decoder, and turn whatever a decoder raises into one line."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from PIL import Image

from lookalike.errors import LookalikeError, UnreadablePicture
from lookalike.pictures.formats import film_format_of
from lookalike.pictures.limits import check_bytes

File = str | os.PathLike[str] | bytes
"""A path, or the bytes of a file."""


def open_file(path: str | os.PathLike[str]) -> io.BufferedReader:
    """Open a regular file of an allowed size. Opening a named pipe would block for ever."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadablePicture("not a regular file")
        # A film is never in memory whole, so it may have any size.
        check_bytes(min(status.st_size, 1) if film_format_of(path) else status.st_size)
        return open(path, "rb")
    except OSError as error:
        raise UnreadablePicture((error.strerror or "cannot be opened").lower()) from None


@contextmanager
def opened(file: File) -> Iterator[tuple[IO[bytes], str]]:
    """A stream and its name, which is empty for bytes. Failures within become ours."""
    if isinstance(file, bytes):
        check_bytes(len(file))
    stream, name = (io.BytesIO(file), "") if isinstance(file, bytes) else (open_file(file), file)
    try:
        with stream:
            yield stream, os.fspath(name)
    except LookalikeError, MemoryError, KeyboardInterrupt, SystemExit:
        raise
    except Image.DecompressionBombError:
        raise UnreadablePicture("over the pixel limit of this program's Pillow") from None
    except BaseException as error:  # Decoders raise anything; a Rust panic is no Exception.
        detail = " ".join(str(error).split()) or type(error).__name__
        raise UnreadablePicture(f"damaged or unsupported: {detail[:160]}") from error
