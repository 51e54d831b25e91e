"""From evidence to the chance that a hit is what was asked for.

Each kind of query has a logistic model, whose coefficients `benchmarks/fit.py` prints.
"""

from collections.abc import Mapping

import numpy as np

from lookalike.arrays import Floats
from lookalike.ranking.close_up import CloseUp
from lookalike.ranking.geometry import distance_factor
from lookalike.ranking.query import Query
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import stacked

BY_EXAMPLE = np.array([2.3, 8.5, 7.0, -3.8])
"""For the columns of `example_features`, where the base is a calibrated encoder."""
BY_EXAMPLE_UNCALIBRATED = np.array([0.7, 5.2, 12.1, -3.1])
"""The same for any other base. They are fitted on the classic profile."""
PER_COSINE = 64.0
"""The log odds that words gain for each unit of cosine."""
PER_LENGTH = -0.7
"""What they gain for each unit of the logarithm of their length: long texts score higher."""
INSIDE_BY_EXAMPLE, INSIDE_BY_WORDS = (18.0, 0.37), (50.0, 0.14)
"""For a search inside pictures: the log odds for each unit of cosine, and the even chance's."""

_LEAST_SIZE, _USUAL_SIZE, _PER_SMALLNESS = 50, 400, 0.5
"""A small folder has fewer chances of a high cosine by accident, so the same one says more."""
_WORD_BYTES = 8
"""The length of one word in UTF-8. Bytes, since not every script has spaces."""
_REFERENCE_ROWS = 128


def logistic(log_odds: Floats) -> Floats:
    """Chances from log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(log_odds, float) / 2))


def dealt_by_place(confidences: Floats, scores: Floats) -> Floats:
    """The same values, rearranged to fall as the scores do, so that good matches come first."""
    dealt = np.empty_like(confidences)
    dealt[np.argsort(-scores, kind="stable")] = np.sort(confidences)[::-1]
    return dealt


def example_features(close_up: CloseUp, snapshot: Snapshot) -> Floats:
    """What the confidence in each row of a shortlist is computed from.

    Returns:
        (rows, 4): the closeness by the base, as a share of the way from unrelated to equal; the
        same after whitening, for the longest link of the best chain that leads to the row; the
        logarithm of what keypoints divide the distance by; and 1.
    """
    closeness = 1 - close_up.plain.min(0) / snapshot.cached(_unrelated_distance)
    chained = 1 - close_up.chained() / close_up.usual_whitened
    geometry = -np.log(distance_factor(close_up.points.max(0)))
    return np.column_stack([closeness, chained, geometry, np.ones(len(closeness))])


def example_log_odds(features: Floats, snapshot: Snapshot) -> Floats:
    """The log odds that rows with these `example_features` are of the examples' kind."""
    coefficients = BY_EXAMPLE if _is_calibrated(snapshot) else BY_EXAMPLE_UNCALIBRATED
    return np.asarray(features @ coefficients)


def log_odds_alone(snapshot: Snapshot, distances: Floats) -> Floats:
    """The same for pictures outside a shortlist, from their mean distances by the base."""
    closeness = np.maximum(0, 1 - distances / snapshot.cached(_unrelated_distance))
    zeros = np.zeros(len(closeness))
    # Whitening leaves about the square of a closeness.
    features = np.column_stack([closeness, closeness**2, zeros, 1 + zeros])
    return example_log_odds(features, snapshot)


def log_length(words: str) -> float:
    """The logarithm of about how many words a text has."""
    return float(np.log(max(1, len(words.encode(errors="ignore")) / _WORD_BYTES)))


def words_log_odds(cosines: Floats, words: str, snapshot: Snapshot) -> Floats:
    """The log odds that words fit pictures with these cosines. The snapshot must be calibrated."""
    assert snapshot.calibration
    smallness = np.log(_USUAL_SIZE / np.clip(len(snapshot.live), _LEAST_SIZE, _USUAL_SIZE))
    prior = PER_LENGTH * log_length(words) + _PER_SMALLNESS * smallness
    return np.asarray(PER_COSINE * (cosines - snapshot.calibration.words) + prior)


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
        return float(logistic(words_log_odds(cosine, query.words, snapshot)))
    names = [name for name in snapshot.base if name in vectors]
    if not names or not query.likes:
        return 0.0
    liked = stacked(query.likes, names)
    apart = np.mean([snapshot.between(x, liked[x], vectors[x][None]) for x in names], 0).min(0)
    return float(logistic(log_odds_alone(snapshot, apart))[0])


def _is_calibrated(snapshot: Snapshot) -> bool:
    return snapshot.calibration is not None and list(snapshot.base) == ["meaning"]


def _unrelated_distance(snapshot: Snapshot) -> float:
    """A folder of horses cannot tell how far apart unrelated pictures lie; its encoder can."""
    if snapshot.calibration and _is_calibrated(snapshot):
        return 1 - snapshot.calibration.unrelated
    rows = snapshot.sample[:_REFERENCE_ROWS]
    total = np.mean([snapshot.distances(x, snapshot.vectors[x][rows], rows) for x in snapshot.base])
    return max(float(total) * len(rows) / max(1, len(rows) - 1), 1e-6)
