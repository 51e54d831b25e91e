"""The two small fitted models. `benchmarks/fit_copies.py` writes their coefficients."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from lookalike.arrays import Floats

COEFFICIENTS = Path(__file__).with_name("coefficients.json")


class Network(NamedTuple):
    """A perceptron with one hidden layer.

    Attributes:
        weights: (inputs + 1, hidden units). The last row holds the biases.
        votes: (hidden units + 1,). The last is the bias.

    Example:
        >>> Network(np.array([[1.0], [0.0]]), np.array([4.0, 1.0])).log_odds([0.0]).item()
        1.0
    """

    weights: Floats
    votes: Floats

    def log_odds(self, records: Sequence[float] | Floats) -> Floats:
        """For one record, or for each row of a matrix."""
        hidden = np.tanh(np.asarray(records) @ self.weights[:-1] + self.weights[-1])
        return np.asarray(hidden @ self.votes[:-1] + self.votes[-1])


@cache
def fitted(name: Literal["copy", "origin"]) -> Network:
    """The model that tells copies from twins, or the one that tells which came first."""
    coefficients = json.loads(COEFFICIENTS.read_text())[name]
    return Network(np.array([*coefficients["weights"].values()]), np.array(coefficients["votes"]))
