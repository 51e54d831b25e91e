"""Marks for tests that some systems cannot run."""

import os
import tempfile
from contextlib import contextmanager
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


class _Missing(OSError):
    pass


@contextmanager
def skipping_what_is_missing():
    """Skip the test if it makes a link or a named pipe, and the system cannot."""

    def lacking(reason):
        def refuse(*arguments, **options):
            raise _Missing(reason)

        return refuse

    with pytest.MonkeyPatch.context() as patch:
        if not _CAN_LINK:
            patch.setattr(os, "symlink", lacking(_NO_LINKS))
        if not hasattr(os, "mkfifo"):
            patch.setattr(os, "mkfifo", lacking("Windows has no such pipes"), raising=False)
        try:
            yield
        except _Missing as error:
            pytest.skip(str(error))
