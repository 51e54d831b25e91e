"""From verified pairs to groups, without chains."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

MASTER_FORMATS = ("svg", "pdf", "psd", "raw")
_DEAD_HEAT = 0.001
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


class Tie(NamedTuple):
    """A verified pair: how close it is, and whether each shows something that the other lacks."""

    rank: float
    first_shows_more: bool
    second_shows_more: bool


def stars(
    pairs: Mapping[tuple[int, int], Tie],
    precedence: Mapping[int, tuple[float, ...]],
    are_distinct: Callable[[int, int], bool],
) -> list[list[int]]:
    """Groups whose every member was verified against the first, so that no chain can form.

    Whole pictures start groups before crops do, and those with more copies first. `precedence`,
    lowest first, breaks ties.
    """
    ties: dict[int, dict[int, Tie]] = defaultdict(dict)
    for (first, second), tie in pairs.items():
        if not are_distinct(first, second):
            ties[first][second] = tie
            ties[second][first] = Tie(tie.rank, tie.second_shows_more, tie.first_shows_more)

    def standing(node: int) -> tuple[object, ...]:
        is_lesser = any(x.second_shows_more > x.first_shows_more for x in ties[node].values())
        return is_lesser, -len(ties[node]), precedence[node]

    def belongs_elsewhere(node: int, centre: int) -> bool:
        """A crop may fit two look-alikes. It goes to the closer one; in a dead heat, to neither."""
        own = ties[node][centre]
        for rival in ties[node].keys() - ties[centre].keys() - {centre}:
            tie = ties[node][rival]
            if own.second_shows_more and tie.second_shows_more:
                if tie.rank > own.rank - _DEAD_HEAT:
                    return True
            elif tie.rank > own.rank and not tie.first_shows_more and rival not in taken:
                return True
        return False

    def conflict(node: int, member: int, centre: int) -> bool:
        """Two pictures that each hold the centre, as two posters hold one logo, are no pair."""
        only_hold_it = all(x != centre and ties[x][centre].first_shows_more for x in (node, member))
        return are_distinct(node, member) or (only_hold_it and member not in ties[node])

    groups, taken = [], set[int]()
    for centre in (node for node in sorted(ties, key=standing) if node not in taken):
        group = [centre]
        for node in sorted(ties[centre].keys() - taken, key=precedence.__getitem__):
            is_unsure = belongs_elsewhere(node, centre) or (
                ties[node][centre].first_shows_more and belongs_elsewhere(centre, node)
            )
            if not is_unsure and not any(conflict(node, member, centre) for member in group):
                group.append(node)
        if len(group) > 1:
            groups.append(group)
            taken.update(group)
    return groups
