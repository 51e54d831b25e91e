"""From evidence to the chance that a hit is what was asked for.

Each kind of query has a logistic model, whose coefficients `benchmarks/fit.py` prints. Within one
search, confidence is a rising function of the score, so the good matches always come first.
"""

from collections.abc import Mapping

import numpy as np

from lookalike.arrays import Floats
from lookalike.encoders.encoder import Calibration
from lookalike.ranking.close_up import GAIN, CloseUp
from lookalike.ranking.geometry import distance_factor
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import stacked

BY_EXAMPLE = np.array([3.5, 4.6, 1.6, 0.28, 2.2, -4.1])
"""For the columns of `example_features`."""
PER_COSINE = 64.0
"""The log odds that words gain for each unit of cosine."""
PER_LENGTH = -0.5
"""What they lose for each unit of the logarithm of their length: long texts score higher."""
INSIDE_BY_EXAMPLE, INSIDE_BY_WORDS = (30.0, 0.3), (100.0, 0.06)
"""For a search inside pictures: the log odds for each unit of cosine, and the even chance's."""

_WORD_BYTES = 8
"""The length of one word in UTF-8. Bytes, since not every script has spaces."""
_LEADING = 3
"""The evidence of so many first hits sets the level of a search by example."""
_REFERENCE_ROWS = 128


def logistic(log_odds: Floats) -> Floats:
    """Chances from log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(log_odds, float) / 2))


def leading_evidence(close_up: CloseUp, snapshot: Snapshot, order: Floats) -> Floats:
    """What sets the level of a search by example: the best that its first hits have.

    Args:
        close_up: The evidence on the shortlist.
        snapshot: The collection.
        order: The scores of the shortlist.

    Returns:
        Their closeness by the base, as a share of the way from unrelated to equal; their whitened
        cosine; and the logarithm of what keypoints divide their distance by.
    """
    first = np.argsort(-order, kind="stable")[:_LEADING]
    closeness = 1 - close_up.plain[:, first].min() / snapshot.cached(_unrelated_distance)
    geometry = -np.log(distance_factor(close_up.points[:, first].max()))
    return np.array([closeness, 1 - close_up.whitened[:, first].min(), geometry])


def example_features(leading: Floats, lag: Floats) -> Floats:
    """(rows, 6): the `leading_evidence`; each score's lag behind the best, in two pieces; and 1.

    The first piece of the lag is what the close-up can add. The second is the long walk's own.
    """
    near = np.maximum(lag, -GAIN)
    return np.column_stack([np.tile(leading, (len(lag), 1)), near, lag - near, np.ones(len(lag))])


def words_log_odds(cosines: Floats, words: str, calibration: Calibration) -> Floats:
    """The log odds that words fit pictures with which they have these cosines."""
    length = max(1, len(words.encode(errors="ignore")) / _WORD_BYTES)
    return np.asarray(PER_COSINE * (cosines - calibration.words) + PER_LENGTH * np.log(length))


def confidence_inside(cosines: Floats, query: Query) -> Floats:
    """The chances that pictures contain what is sought, from the cosines of their best parts."""
    models = [INSIDE_BY_EXAMPLE] * len(query.likes) + [INSIDE_BY_WORDS] * ("meaning" in query.hints)
    slopes, levels = np.array(models).T
    return logistic(slopes.min() * (cosines - levels.mean()))


def confidence_alone(query: Query, snapshot: Snapshot, vectors: Mapping[str, Floats]) -> float:
    """The chance that a picture which is no row, such as a moment of a film, fits the query."""
    if (words := query.hints.get("meaning")) is not None:
        if snapshot.calibration is None or query.likes or "meaning" not in vectors:
            return 0.0
        cosine = vectors["meaning"] @ words
        return float(logistic(words_log_odds(cosine, query.words, snapshot.calibration)))
    names = [name for name in snapshot.base if name in vectors]
    if not names or not query.likes:
        return 0.0
    liked = stacked(query.likes, names)
    apart = np.mean([snapshot.between(x, liked[x], vectors[x][None]) for x in names], 0).min()
    closeness = max(0, 1 - apart / snapshot.cached(_unrelated_distance))
    # Whitening leaves about the square of a closeness.
    features = example_features(np.array([closeness, closeness**2, 0]), np.zeros(1))
    return float(logistic(features @ BY_EXAMPLE)[0])


def _unrelated_distance(snapshot: Snapshot) -> float:
    """A folder of horses cannot tell how far apart unrelated pictures lie; its encoder can."""
    if snapshot.calibration and list(snapshot.base) == ["meaning"]:
        return 1 - snapshot.calibration.unrelated
    rows = snapshot.sample[:_REFERENCE_ROWS]
    tables = [
        snapshot.distances(name, snapshot.vectors[name][rows], rows) for name in snapshot.base
    ]
    return max(float(np.sum(tables)) / len(tables) / max(1, len(rows) * (len(rows) - 1)), 1e-6)
