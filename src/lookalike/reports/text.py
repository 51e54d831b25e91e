"""Keep users' text as text in a terminal."""

import re
from pathlib import Path

_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028\u2029"
_BREAKS_A_LINE = re.compile(f"[{_CONTROLS}]")
_MISLEADS = re.compile(f"[{_CONTROLS}\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    r"""Spell out control characters, direction overrides and undecodable bytes.

    Example:
        >>> print(printable("red\x1b[31m.png"))
        red\x1b[31m.png
    """
    return _MISLEADS.sub(_escaped, str(text))


def one_line(path: str) -> str:
    """Give a path for a pipe: as it is, but with control characters spelled out."""
    return _BREAKS_A_LINE.sub(_escaped, path)


def counted(number: int, noun: str) -> str:
    """Put a number before a noun.

    Example:
        >>> counted(1, "file"), counted(1200, "file")
        ('1 file', '1,200 files')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_bytes(size: int) -> str:
    """Give a size in the unit that suits it.

    Example:
        >>> in_bytes(2_500_000)
        '2.5 MB'
    """
    from rich.filesize import decimal

    return decimal(size)


def shortened(path: Path) -> Path:
    """Give a path below the current folder as a relative one, and any other as it is."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _escaped(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
