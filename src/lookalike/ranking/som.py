"""A self-organising map with a Mexican hat (Paik et al. 2008, section 3.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.descriptors.distances import euclidean
from lookalike.errors import InputError

MAX_SIZE = 64
_FIRST_RATE, _LAST_RATE, _LAST_RADIUS = 0.5, 0.02, 1.0
_MAX_STEPS = 12_000
_BLOCK = 4096


@dataclass(frozen=True)
class MapOptions:
    """How a map is trained.

    Attributes:
        by: The descriptors that the map arranges.
        size: Cells along a side. Zero fits it to the collection.
        seed: Of the first weights, and of the order of training.
        cycles: How often training sees each picture, up to 12,000 steps in all.
        inhibition: How much of the hat's negative lobe is applied; 1 is the paper's formula.
    """

    by: tuple[str, ...] = ("grey-histogram",)
    size: int = 0
    seed: int = 0
    cycles: int = 20
    inhibition: float = 0.1

    def __post_init__(self) -> None:
        if not 0 <= self.size <= MAX_SIZE:
            raise InputError(f"a map's size is 1 to {MAX_SIZE}, or 0 to fit the collection")
        if self.cycles < 1 or self.seed < 0 or not 0 <= self.inhibition <= 1:
            raise InputError("a map needs cycles >= 1, seed >= 0 and inhibition from 0 to 1")


@dataclass(frozen=True, eq=False)
class SelfOrganisingMap:
    """(size, size, d) weights, the scale of the input, and each row's (row, column) cell."""

    by: Sequence[str]
    weights: Floats
    scale: Floats
    cells: Array

    @property
    def size(self) -> int:
        """Cells along a side."""
        return len(self.weights)

    def joined(self, vectors: Mapping[str, Floats]) -> Floats:
        """Vectors by descriptor, side by side and scaled, as the map takes them."""
        return np.asarray(np.hstack([vectors[name] for name in self.by]) / self.scale)

    def place(self, vectors: Mapping[str, Floats]) -> Array:
        """The winning cell of each vector, equation [5]."""
        distances = euclidean(self.joined(vectors), self.weights.reshape(self.size**2, -1))
        return np.stack(np.divmod(distances.argmin(1), self.size), axis=1)

    def extended(self, vectors: Mapping[str, Floats]) -> SelfOrganisingMap:
        """The same map with the rows that are new to it placed, without retraining."""
        starts = range(len(self.cells), len(vectors[self.by[0]]), _BLOCK)
        new = [self.place({x: vectors[x][i : i + _BLOCK] for x in self.by}) for i in starts]
        return replace(self, cells=np.concatenate([self.cells, *new]).astype(np.int16))


def rings(cells: Array, centre: Array) -> Array:
    """The square ring of Figure 8 that each cell lies on: 0 for `centre` itself."""
    return np.asarray(np.abs(cells - centre).max(-1))


def fitting_size(count: int) -> int:
    """Nine cells a side for the paper's 114 pictures, as in its Figure 8."""
    return min(32, max(2, round(2.75 * count**0.25)))


def mexican_hat(squared_distance: Floats, radius: float) -> Floats:
    """Equation [4]."""
    ratio = squared_distance / radius**2
    return np.asarray(np.exp(-ratio) * (1 - 2 * ratio))


def train(samples: Floats, options: MapOptions, count: int) -> Floats:
    """Equation [3], with a rate and a radius that decay exponentially."""
    size = options.size or fitting_size(count)
    random = np.random.default_rng(options.seed)
    low, high = samples.min(0), samples.max(0)
    noise = random.uniform(-0.01, 0.01, (size * size, samples.shape[1])) * (high - low)
    weights = (samples.mean(0) + noise).astype(np.float32)
    grid = np.indices((size, size), np.float32).reshape(2, -1).T
    picks = np.concatenate(
        [
            random.permutation(len(samples))
            for _ in range(min(options.cycles, _MAX_STEPS // len(samples) + 1))
        ]
    )[:_MAX_STEPS]
    rates = np.geomspace(_FIRST_RATE, _LAST_RATE, len(picks)).tolist()
    radii = np.geomspace(size, _LAST_RADIUS, len(picks)).tolist()
    for pick, rate, radius in zip(picks, rates, radii, strict=True):
        pull = samples[pick] - weights
        winner = np.einsum("ij,ij->i", pull, pull).argmin()
        hat = mexican_hat(((grid - grid[winner]) ** 2).sum(1), radius)
        pull *= rate * np.maximum(hat, options.inhibition * hat)[:, None]
        weights += pull
        # The negative lobe pushes a weight away in proportion to how far it is already.
        np.clip(weights, low, high, out=weights)
    return np.asarray(weights.reshape(size, size, -1))
