"""Keep users' text as text in a terminal."""

import re

_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028\u2029"
_BREAKS_A_LINE = re.compile(f"[{_CONTROLS}]")
_MISLEADS = re.compile(f"[{_CONTROLS}\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """With control characters, direction overrides and undecodable bytes spelled out."""
    return _MISLEADS.sub(_escaped, str(text))


def one_line(path: str) -> str:
    """For a pipe: the path as it is, unless it holds a control character."""
    return _BREAKS_A_LINE.sub(_escaped, path)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _escaped(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
