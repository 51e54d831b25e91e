"""The connected parts of a graph of pictures."""

from collections.abc import Collection, Iterable, Iterator, Mapping


def components(rows: Iterable[int], links: Mapping[int, Collection[int]]) -> Iterator[list[int]]:
    """Gather rows that are linked, directly or through others.

    Example:
        >>> list(components([1, 2, 3, 4], {1: [3], 3: [1, 4], 4: [3]}))
        [[1, 3, 4], [2]]
    """
    seen: set[int] = set()
    for start in (row for row in rows if row not in seen):
        component = [start]
        seen.add(start)
        for row in component:
            new = [other for other in links.get(row, ()) if other not in seen]
            seen.update(new)
            component += new
        yield component
