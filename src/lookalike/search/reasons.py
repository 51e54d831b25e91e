"""Put a hit's evidence into one plain sentence."""

from collections.abc import Sequence

from lookalike.ranking.ranker import GOOD_MATCH, Note
from lookalike.search.evidence import Explanation

_WORDS = {"meaning": "subject", "colour": "colours"}
_CLOSE, _FAR = 80, 40
"""The percentiles from which a family is called similar, and up to which it is called different."""
_LEAST_WEIGHT = 0.05
"""A family that decided less than this share of what descriptors did is no reason."""


def reason_for(row: int, note: Note, explanation: Explanation) -> str:
    """The reason of a hit whose ranker gave none, such as "Similar in subject and shape"."""
    families = explanation.of(row, Note())
    counted = [name for name, x in families.items() if x["weight"] >= _LEAST_WEIGHT]
    counted.sort(key=lambda name: -families[name]["weight"])
    close = [name for name in counted if families[name]["percentile"] >= _CLOSE]
    is_good = note.confidence is not None and note.confidence >= GOOD_MATCH
    if not (close := close or counted[:is_good]):
        return f"Not close in {_listed(counted)}" if counted else "Chosen by the named method"
    degree = "Similar" if is_good or note.confidence is None else "Only loosely similar"
    colour = families.get("colour")
    differs = colour and colour["percentile"] <= _FAR and "colour" not in close
    return f"{degree} in {_listed(close)}{', in other colours' if differs else ''}"


def _listed(families: Sequence[str]) -> str:
    *others, last = (_WORDS.get(family, family) for family in families)
    return f"{', '.join(others)} and {last}" if others else last
