"""From verified pairs to groups, without chains."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

MASTER_FORMATS = ("svg", "pdf", "psd", "raw")
_SMALL_PART = 0.45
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
    pairs: Mapping[tuple[int, int], tuple[float, float]],
    precedence: Mapping[int, tuple[float, ...]],
    are_distinct: Callable[[int, int], bool],
) -> list[list[int]]:
    """Groups whose every member was verified against the first, so that no chain can form.

    `pairs` says how much of each picture of a pair the two share. The picture with the most copies
    starts a group; `precedence`, lowest first, breaks ties.
    """
    shared: dict[int, dict[int, float]] = defaultdict(dict)
    for (first, second), shares in pairs.items():
        if not are_distinct(first, second):
            shared[first][second], shared[second][first] = shares

    def conflict(node: int, member: int, centre: int) -> bool:
        """Two pictures that each hold the centre, as two posters hold one logo, are no pair."""
        only_hold_it = all(shared[x].get(centre, 1) < _SMALL_PART for x in (node, member))
        return are_distinct(node, member) or (only_hold_it and member not in shared[node])

    groups, taken = [], set[int]()
    for centre in sorted(shared, key=lambda node: (-len(shared[node]), precedence[node])):
        group = [centre]
        for node in sorted(shared[centre].keys() - taken, key=precedence.__getitem__):
            if not any(conflict(node, member, centre) for member in group):
                group.append(node)
        if centre not in taken and len(group) > 1:
            groups.append(group)
            taken.update(group)
    return groups
