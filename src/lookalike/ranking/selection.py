"""Choose Abdulsalam's fusion vector: few features, discriminative and not redundant.

Both selectors give a (features, count) matrix whose rows are zero but for the chosen features.
Multiplying a concatenation by it gives the fusion vector.
"""

import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.descriptors.distances import euclidean
from lookalike.ranking.neighbours import nearest

_MAX_PICTURES, _NEIGHBOURS = 1000, 10
_SHRINKAGE = 0.01


def select_without_labels(features: Floats, count: int) -> Floats:
    """Greedily take the feature that is smoothest on the neighbour graph and least explained.

    Smoothness is the Laplacian score of He, Cai and Niyogi (2005): a feature that separates groups
    is nearly the same for neighbours. Redundancy is what regression on the chosen ones explains.
    Each chosen feature then also carries the weight of the dropped ones that it resembles most.
    """
    features = features[:_MAX_PICTURES]
    standard = (features - features.mean(0)) / (features.std(0) + 1e-9)
    neighbours = nearest(euclidean(standard, standard), _NEIGHBOURS + 1)[:, 1:]
    smoothness = (standard[:, None] * standard[neighbours]).sum(1).mean(0) / _NEIGHBOURS
    residual, chosen = standard, list[int]()
    for _ in range(count):
        gain = np.maximum(smoothness, 1e-3) * residual.std(0)
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        column = residual[:, chosen[-1]]
        residual = residual - np.outer(column, column @ residual / (column @ column + 1e-9))
    shared = (standard.T @ standard[:, chosen] / len(standard)) ** 2
    weights = np.maximum(np.bincount(shared.argmax(1), shared.max(1), count), 1)
    return _with_zero_rows(np.diag(np.sqrt(weights)), chosen, features.shape[1])


def select_with_labels(features: Floats, labels: Array, count: int) -> Floats:
    """Stepwise discriminant analysis. Pass training pictures only.

    Each step adds the feature that most lowers Wilks' lambda, which a redundant one does not. The
    chosen are then decorrelated, and each direction is weighted by how well it parts the classes.
    """
    scale = features.std(0) + 1e-9
    standard = (features - features.mean(0)) / scale
    classes, index = np.unique(labels, return_inverse=True)
    means = np.stack([standard[labels == label].mean(0) for label in classes])[index]
    within = np.cov((standard - means).T) + _SHRINKAGE * np.eye(len(scale))
    total, chosen = within + np.cov(means.T), list[int]()

    def separation(column: int) -> float:
        block = np.ix_([*chosen, column], [*chosen, column])
        return float(np.linalg.slogdet(total[block])[1] - np.linalg.slogdet(within[block])[1])

    for _ in range(count):
        chosen.append(max((x for x in range(len(scale)) if x not in chosen), key=separation))
    block = np.ix_(chosen, chosen)
    whitening = np.linalg.inv(np.linalg.cholesky(within[block])).T
    ratios, axes = np.linalg.eigh(whitening.T @ total[block] @ whitening)
    return _with_zero_rows(whitening @ axes * ratios / scale[chosen, None], chosen, len(scale))


def _with_zero_rows(weights: Floats, chosen: list[int], width: int) -> Floats:
    matrix = np.zeros((width, len(chosen)), np.float32)
    matrix[chosen] = weights
    return matrix
