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


needs_links = pytest.mark.skipif(not _can_link(), reason="symbolic links cannot be made here")
