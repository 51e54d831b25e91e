"""Misbehaviour for worker processes to import."""

import ctypes
import os
import re
import time
from pathlib import Path


def crash():
    os.abort() if os.name == "nt" else ctypes.string_at(0)


def crash_once(marker):
    if not os.path.exists(marker):
        Path(marker).touch()
        crash()
    return "survived"


def hang(marker=None):
    """Never returns, and never lets go of the GIL."""
    if marker:
        Path(marker).write_text(str(os.getpid()))
    re.match("(a*)*b", "a" * 100)


def take_memory(mebibytes):
    """Gives the moments at which it held all of it, and let it go."""
    blocks = []
    for _ in range(mebibytes // 5):
        blocks.append(b"x" * 5 * 1024**2)
        time.sleep(0.01)
    full = time.time()
    time.sleep(0.3)
    return full, time.time()


def grumble():
    for stream in (1, 2):
        os.write(stream, b"noise")
    return "clean"
