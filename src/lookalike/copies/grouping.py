"""From verified pairs to groups, without chains."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

MASTER_FORMATS = ("svg", "pdf", "psd", "raw")
_LOSSLESS_FORMATS = ("png", "tiff", "bmp", "ppm")


class Merit(NamedTuple):
    """What makes the best of a group, in order of importance. Greater is better."""

    is_master: bool
    extent: float
    pixels: int
    is_lossless: bool
    size: int


def merit(format: str, extent: float, pixels: int, size: int) -> Merit:
    """`extent` is how much of the scene a picture shows; within a tenth counts as equal."""
    return Merit(
        format in MASTER_FORMATS, round(extent, 1), pixels, format in _LOSSLESS_FORMATS, size
    )


def stars(
    pairs: Iterable[tuple[int, int]],
    precedence: Mapping[int, tuple[float, ...]],
    are_distinct: Callable[[int, int], bool],
) -> list[list[int]]:
    """Groups whose every member was verified against the first, so that A ~ B ~ C ~ D is no chain.

    The picture with the most copies starts a group; `precedence`, lowest first, breaks ties.
    """
    copies: dict[int, set[int]] = defaultdict(set)
    for first, second in pairs:
        copies[first].add(second)
        copies[second].add(first)
    groups, taken = [], set[int]()
    for centre in sorted(copies, key=lambda node: (-len(copies[node]), precedence[node])):
        if centre in taken:
            continue
        group = [centre]
        for node in sorted(copies[centre] - taken, key=precedence.__getitem__):
            if not any(are_distinct(node, member) for member in group):
                group.append(node)
        if len(group) > 1:
            groups.append(group)
            taken.update(group)
    return groups
