"""A table of results, which the terminal and the HTML report both show."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """Rows of values under a title, and perhaps a note to show below them."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]
    note: str = ""

    def cells(self) -> list[list[str]]:
        """The rows as text, with three decimals."""
        return [[_shown(value) for value in row] for row in self.rows]


def _shown(value: str | int | float) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
