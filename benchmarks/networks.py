"""Fit the small perceptrons of `lookalike.copies.model`, by L-BFGS with bounds."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lookalike.copies.model import Network

LABEL_NOISE = 1e-4
"""The share of labels taken to be wrong: a crop can hide all that tells two twins apart."""


def fit(records, labels, weights, signs, hidden, decay, starts, rivals=None):
    """Fit the log odds of `labels`.

    Args:
        records: (n, inputs).
        labels: (n,) of 0 or 1.
        weights: (n,), how much each counts.
        signs: For each input 1 if more of it must never lower the odds, -1 if never raise, else 0.
        hidden: The number of hidden units of each start.
        decay: The penalty on the squares of the coefficients, for standardised inputs.
        rivals: Records whose log odds are subtracted, for a model that compares two.
        starts: How many fits from random starts to average, as one wider network. One fit alone
            varies too much on kinds of picture that it has not seen.
    """
    sides = [records] if rivals is None else [records, rivals]
    mean, spread = np.vstack(sides).mean(0), np.vstack(sides).std(0) + 1e-6
    sides = [np.column_stack([(x - mean) / spread, np.ones(len(x))]) for x in sides]
    shape, directions = (len(mean) + 1, hidden), 2 * np.asarray(labels) - 1

    def unpacked(values):
        return values[: -hidden - 1].reshape(shape), values[-hidden - 1 :]

    def loss(values):
        first, votes = unpacked(values)
        units = [np.tanh(x @ first) for x in sides]
        odds = [x @ votes[:-1] + votes[-1] for x in units]
        right = expit(directions * (odds[0] - sum(odds[1:])))
        pull = -weights * directions * right * (1 - right) / (right + LABEL_NOISE)
        gradient = 2 * decay * values
        by_first, by_votes = unpacked(gradient)
        for side, x, unit in zip((1, -1), sides, units, strict=False):
            by_first += side * x.T @ (pull[:, None] * (1 - unit**2) * votes[:-1])
            by_votes += side * np.append(pull @ unit, pull.sum())
        return -weights @ np.log(right + LABEL_NOISE) + decay * values @ values, gradient

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[x] for x in [*np.repeat([*signs, 0], hidden), *[1] * hidden, 0]]
    firsts, votes = [], []
    for seed in range(starts):
        start = np.random.default_rng(seed).normal(0, 0.2, len(bounds))
        start[-hidden - 1 : -1] = 1
        result = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 200})
        firsts.append(unpacked(result.x)[0])
        votes.append(unpacked(result.x)[1] / starts)
    first, votes = np.hstack(firsts), np.array(votes)
    scaled = first[:-1] / spread[:, None]
    weights = np.vstack([scaled, first[-1] - mean @ scaled])
    return Network(weights.round(3), np.append(votes[:, :-1], votes[:, -1].sum()).round(3))
