"""The paired t-test."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from lookalike.arrays import Floats


class PairedTest(NamedTuple):
    """Of first minus second. `low` and `high` bound the 95% interval; `p` is two-sided."""

    mean: float
    deviation: float
    error: float
    low: float
    high: float
    t: float
    degrees: int
    p: float


def paired_test(first: Floats, second: Floats) -> PairedTest:
    """Test whether two methods' scores for the same queries differ in their mean."""
    differences = np.asarray(first, float) - second
    mean, degrees = float(differences.mean()), len(differences) - 1
    deviation = float(differences.std(ddof=1)) if degrees else 0.0
    if not deviation:  # Without any spread there is nothing to test against.
        return PairedTest(mean, 0.0, 0.0, mean, mean, 0.0, degrees, float(not (mean and degrees)))
    error = deviation / len(differences) ** 0.5
    margin, t = float(stdtrit(degrees, 0.975)) * error, mean / error
    p = 2 * float(stdtr(degrees, -abs(t)))
    return PairedTest(mean, deviation, error, mean - margin, mean + margin, t, degrees, p)
