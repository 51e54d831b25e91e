"""Put a few copies of one picture in order, without looking for duplicates among all the rest."""

from collections.abc import Sequence
from functools import cmp_to_key

from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.view import View
from lookalike.duplicates.best import prefer
from lookalike.duplicates.pairing import Pairing
from lookalike.duplicates.twins import twins_in

_MOST_WEIGHED = 12
"""Different pictures. Weighing two reads both files."""


def by_preference(view: View, files: Sequence[PictureFile]) -> list[PictureFile]:
    """The better copy first, as in a group. What cannot be weighed keeps its order, at the end."""
    given = {str(file.path): file for file in files}
    twins = twins_in(view, paths=given)
    pairing = Pairing(view, twins)

    def compare(first: int, second: int) -> int:
        pairing.confirm([(first, second)])
        if (verdict := pairing.verdict(first, second)) is None:
            return 0
        return -1 if prefer(twins[first][0], twins[second][0], verdict).is_first else 1

    rows = sorted(list(twins)[:_MOST_WEIGHED], key=cmp_to_key(compare))
    weighed = [file.path for row in rows for file in twins[row]]
    return [given[path] for path in dict.fromkeys([*weighed, *given])]
