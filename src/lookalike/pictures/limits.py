"""Bounds on what one file, and all threads together, may cost to decode."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lookalike.errors import UnreadablePicture

MAX_PIXELS = 260_000_000
MAX_FILE_BYTES = 2 * 1024**3
MAX_SVG_BYTES = 64 * 1024**2


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePicture(
            f"{width} x {height} is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    if not width or not height:
        raise UnreadablePicture("the picture has no pixels")


def check_bytes(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise UnreadablePicture(f"the file is over the limit of {limit // 1024**2:,} MiB")
    if not size:
        raise UnreadablePicture("the file is empty")


class Budget:
    """A counting semaphore whose holders take unequal shares. A share over the total runs alone."""

    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._changed = threading.Condition()

    @contextmanager
    def hold(self, share: int) -> Iterator[None]:
        share = min(share, self._total)
        with self._changed:
            self._changed.wait_for(lambda: self._free >= share)
            self._free -= share
        try:
            yield
        finally:
            with self._changed:
                self._free += share
                self._changed.notify_all()


DECODED_PIXELS = Budget(MAX_PIXELS)
