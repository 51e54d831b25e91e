"""Fit the small perceptrons of `lookalike.copies.model`, by L-BFGS with bounds."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lookalike.copies.model import Network


def fit(records, labels, weights, signs, hidden, decay, rivals=None, label_noise=0.002, starts=2):
    """Fit the log odds of `labels`.

    Args:
        records: (n, inputs).
        labels: (n,) of 0 or 1.
        weights: (n,), how much each counts.
        signs: For each input 1 if more of it must never lower the odds, -1 if never raise, else 0.
        hidden: The number of hidden units.
        decay: The penalty on the squares of the coefficients, for standardised inputs.
        rivals: Records whose log odds are subtracted, for a model that compares two.
        label_noise: The share of labels taken to be wrong, as when a crop hides what differs.
        starts: How many random starts to keep the best of.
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
        pull = -weights * directions * right * (1 - right) / (right + label_noise)
        gradient = 2 * decay * values
        by_first, by_votes = unpacked(gradient)
        for side, x, unit in zip((1, -1), sides, units, strict=False):
            by_first += side * x.T @ (pull[:, None] * (1 - unit**2) * votes[:-1])
            by_votes += side * np.append(pull @ unit, pull.sum())
        return -weights @ np.log(right + label_noise) + decay * values @ values, gradient

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[x] for x in [*np.repeat([*signs, 0], hidden), *[1] * hidden, 0]]
    results = []
    for seed in range(starts):
        start = np.random.default_rng(seed).normal(0, 0.2, len(bounds))
        start[-hidden - 1 : -1] = 1
        options = {"maxiter": 300}
        results.append(minimize(loss, start, jac=True, bounds=bounds, options=options))
    first, votes = unpacked(min(results, key=lambda result: result.fun).x)
    scaled = first[:-1] / spread[:, None]
    return Network(np.vstack([scaled, first[-1] - mean @ scaled]).round(4), votes.round(4))
