"""Merge tokens that carry the same information, so that later layers have fewer to work on.

The idea is Token Merging (Bolya et al. 2023). Here any token may merge into any other, at the cost
of Ward's clustering weighted by the attention that each receives, so important tokens merge last.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from lookalike.encoders.graph import Graph

_NEVER = 1e30


class Tokens(NamedTuple):
    """The tokens of a batch, as names of values in a graph.

    Attributes:
        values: (pictures x number, width).
        number: How many each picture has.
        sizes: (pictures, number, 1): how many patches each stands for. None before any merge.
        places: (pictures, number, 4): the sums of x, y, x squared and y squared over those
            patches. None where places are not followed.
    """

    values: str
    number: int
    sizes: str | None = None
    places: str | None = None


def weigh_by_size(graph: Graph, scores: str, tokens: Tokens) -> str:
    """Give a merged token the attention that its patches would have had together."""
    if tokens.sizes is None:
        return scores
    sizes = graph("Reshape", tokens.sizes, [-1, 1, 1, tokens.number])
    return graph("Add", scores, graph("Log", sizes))


def merge(graph: Graph, tokens: Tokens, attention: str, target: int, width: int) -> Tokens:
    """Fold each picture's cheapest tokens into their best partners, until `target` are left."""
    number = tokens.number
    values = graph("Reshape", tokens.values, [-1, number, width])
    received = graph("ReduceSum", graph("Reshape", attention, [0, -1, number]), [1])
    received = _turned(graph, received)
    sizes = tokens.sizes or graph("Pow", received, 0.0)  # Ones, for any number of pictures.
    weight = graph("Mul", received, graph("Sqrt", sizes))
    products = graph("MatMul", values, _turned(graph, values))
    squares = graph("ReduceMax", graph("Mul", products, np.eye(number)), [2])  # The diagonal.
    cost = _costs(graph, products, squares, weight)
    # Of a close pair, only the lighter token may count on the other to stay.
    upward = graph("Where", graph("Less", weight, _turned(graph, weight)), cost, _NEVER)
    _, order = graph.several(2, "TopK", graph("ReduceMin", upward, [2]), [number], axis=1)
    kept, folded = graph.several(2, "Split", order, [target, number - target], axis=1)

    def rows(x: str, which: str) -> str:
        return graph("GatherND", x, which, batch_dims=1)

    partners = graph("ArgMin", rows(_turned(graph, rows(cost, folded)), kept), axis=1)
    into = graph("Cast", graph("Equal", np.arange(target)[:, None], partners), to=TensorProto.FLOAT)

    def summed(x: str) -> str:
        return graph("Add", rows(x, kept), graph("MatMul", into, rows(x, folded)))

    totals = summed(sizes)
    # An average is shorter than its parts, so it is given their mean length.
    length = graph("Div", summed(graph("Mul", graph("Sqrt", squares), sizes)), totals)
    direction = graph("LpNormalization", summed(graph("Mul", values, sizes)))
    merged = graph("Reshape", graph("Mul", direction, length), [-1, width])
    return Tokens(merged, target, totals, tokens.places and summed(tokens.places))


def _costs(graph: Graph, products: str, squares: str, weight: str) -> str:
    """(pictures, number, number): the squared distance of each pair, times its reduced weight."""

    def pair_sums(column: str) -> str:
        return graph("Add", column, _turned(graph, column))

    # Under 2, to stay positive.
    apart = graph("Sub", pair_sums(squares), graph("Mul", products, 1.999))
    return graph("Div", apart, pair_sums(graph("Reciprocal", weight)))


def _turned(graph: Graph, x: str) -> str:
    return graph("Transpose", x, perm=[0, 2, 1])
