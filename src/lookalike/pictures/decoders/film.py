"""A film's first frame that is not blank, which stands for it where one picture must."""

from collections.abc import Iterator
from typing import IO

from lookalike.pictures import formats
from lookalike.pictures.films import film_frame
from lookalike.pictures.raster import Raster, Request


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """That frame, or the one at the request's time."""
    request.page_indices(1)
    format = formats.format_in(stream.read(formats.HEAD_BYTES), "film.mp4") or ""
    frame = film_frame(stream, request.time)
    yield Raster(frame, format, frame.size, unseen=None)
