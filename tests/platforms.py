"""Marks for tests that some systems cannot run."""

import os
import tempfile
from pathlib import Path

import pytest


def needs_posix(what):
    return pytest.mark.skipif(os.name != "posix", reason=f"Windows has no {what}")


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "link")
        try:
            link.symlink_to(folder)
        except OSError:
            return False
        return link.is_symlink()


_CAN_LINK, _NO_LINKS = _can_link(), "symbolic links cannot be made here"
needs_links = pytest.mark.skipif(not _CAN_LINK, reason=_NO_LINKS)


def skip_what_is_missing():
    """From now on, a test skips when it makes a link or a named pipe and the system cannot."""

    def skipping(reason):
        return lambda *arguments, **options: pytest.skip(reason)

    if not _CAN_LINK:
        os.symlink = skipping(_NO_LINKS)
    if not hasattr(os, "mkfifo"):
        os.mkfifo = skipping("Windows has no named pipes in folders")
