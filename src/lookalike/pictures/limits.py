"""Bounds on what one file may cost to decode."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from lookalike.errors import UnreadablePicture

MAX_PIXELS = 260_000_000
MAX_FILE_BYTES = 2 * 1024**3
MAX_SVG_BYTES = 64 * 1024**2
MAX_SVG_ELEMENTS = 300_000
MAX_SVG_DEPTH = 200


def lift_pillow_limit() -> None:
    """Leave the limit to `check_pixels`. This is for our own processes, never for a host's."""
    Image.MAX_IMAGE_PIXELS = None


def check_pixels(width: int, height: int) -> None:
    """Refuse a picture that has too many pixels, or none."""
    if width * height > MAX_PIXELS:
        raise UnreadablePicture(
            f"{width} x {height} is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    if not width or not height:
        raise UnreadablePicture("the picture has no pixels")


def check_bytes(size: int, limit: int = MAX_FILE_BYTES) -> None:
    """Refuse a file that is too large, or empty."""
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
        """Wait until `share` is free, and hold it for the block."""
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
