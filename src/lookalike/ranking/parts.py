"""The parts of a collection's pictures, and how well each fits a vector."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.descriptors.parts import sign_bits

_BLOCK = 256


@dataclass(frozen=True, eq=False)
class PartTable:
    """All parts, as their signs.

    Attributes:
        bits: (rows, parts, words) 64-bit words.
        boxes: (rows, parts, 4): left, top, right and bottom, in 255ths of each side.
        propose: From a vector to the numbers of the parts that may fit it best, counted through
            all rows. Only large collections have it.
    """

    bits: Array
    boxes: Array
    propose: Callable[[Floats], Rows] | None = None

    def cosines(self, vector: Floats, rows: Rows) -> Floats:
        """(rows, parts) cosines between a unit vector and each part's signs."""
        width = len(vector)
        found = np.zeros((len(rows), self.bits.shape[1]), np.float32)
        for start in range(0, len(rows), _BLOCK):
            packed = self.bits[rows[start : start + _BLOCK]].view(np.uint8)
            ones = np.unpackbits(packed, axis=-1, count=width).astype(np.float32)
            found[start : start + _BLOCK] = ones @ vector
        return np.asarray((2 * found - vector.sum()) / np.float32(width**0.5))

    def scan(self, vector: Floats, rows: Rows) -> Rows:
        """For each row, the fewest signs in which one of its parts differs from the vector."""
        blocks = (self.bits[rows[i : i + _BLOCK]] for i in range(0, len(rows), _BLOCK))
        signs = sign_bits(vector)
        return np.concatenate([_apart(bits, signs).min(1) for bits in blocks]).astype(int)

    def look_up(self, vector: Floats) -> tuple[Rows, Rows]:
        """The rows that `propose` points to, each with what `scan` gives for those parts."""
        assert self.propose
        numbers, signs = np.sort(self.propose(vector)), sign_bits(vector)
        flat, step = self.bits.reshape(-1, len(signs)), _BLOCK * self.bits.shape[1]
        blocks = (flat.take(numbers[i : i + step], 0) for i in range(0, len(numbers), step))
        apart = np.concatenate([_apart(bits, signs) for bits in blocks])
        rows = numbers // self.bits.shape[1]
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        return rows[starts], np.minimum.reduceat(apart, starts).astype(int)


def _apart(bits: Array, signs: Array) -> Floats:
    """Hamming distances along the last axis. A product adds short rows faster than `sum` does."""
    counts = np.bitwise_count(bits ^ signs).astype(np.float32)
    return np.asarray(counts @ np.ones(len(signs), np.float32))
