"""A fully connected layer, in float32 or in an int8 form that is exact on every processor."""

from typing import Literal, NamedTuple

import numpy as np
from onnx import TensorProto

from lookalike.arrays import Array, Floats
from lookalike.encoders.graph import Graph

Inputs = Literal["normalised", "signed", "activated"]

_NORMALISED_LIMIT = 4.2
"""Rotated, normalised values are close to Gaussian; next to none lies beyond this."""
_GELU_FLOOR, _GELU_ZERO = 0.17, 23


class Linear(NamedTuple):
    """`x @ weight + bias`."""

    weight: Floats
    bias: Floats

    def then(self, matrix: Floats) -> Linear:
        """This layer, followed by a multiplication."""
        return Linear(self.weight @ matrix, self.bias @ matrix)

    def after(self, matrix: Floats) -> Linear:
        """A multiplication, followed by this layer."""
        return Linear(matrix @ self.weight, self.bias)


def quantise_weights(weight: Floats) -> tuple[Array, Floats]:
    """int8 weights, and one scale for each column.

    Without VNNI, x86 adds the products of two neighbouring rows in 16 bits. The scales keep each
    such pair within 128, so 255 times their sum cannot saturate.
    """
    largest = np.maximum(np.abs(weight).max(0), np.abs(weight[0::2] + weight[1::2]).max(0))
    scales = np.maximum(largest, 1e-12) / 127
    return np.rint(weight / scales).astype(np.int8), scales


def dense(graph: Graph, x: str, layer: Linear) -> str:
    """Add the layer to the graph in float32."""
    return graph("Add", graph("MatMul", x, layer.weight), layer.bias)


def dense_on_pixels(graph: Graph, pixels: str, layer: Linear, int8: bool) -> str:
    """For uint8 input. Taken from mid-grey, it adds up less of the weights' rounding."""
    if not int8:
        return dense(graph, graph("Cast", pixels, to=TensorProto.FLOAT), layer)
    weight, scales = quantise_weights(layer.weight)
    product = graph("MatMulIntegerToFloat", pixels, weight, 1.0, scales, np.uint8(128))
    return graph("Add", product, layer.bias + 128 * layer.weight.sum(0))


def dense_int8(graph: Graph, x: str, layer: Linear, inputs: Inputs) -> str:
    """Inputs have a fixed scale or one per token, so no token or picture affects another."""
    weight, scales = quantise_weights(layer.weight)

    def multiply(levels: str, step: float, zero: int, *bias: Floats | str) -> str:
        return graph("MatMulIntegerToFloat", levels, weight, step, scales, np.uint8(zero), *bias)

    if inputs == "normalised":
        step = _NORMALISED_LIMIT / 127
        return multiply(graph("QuantizeLinear", x, step, np.uint8(128)), step, 128, "", layer.bias)
    if inputs == "signed":
        zero, least = 128, 1e-6
        largest = graph("ReduceMax", graph("Abs", x), [1], keepdims=0)
    else:
        zero, least = _GELU_ZERO, _GELU_FLOOR * (255 - _GELU_ZERO) / _GELU_ZERO
        largest = graph("ReduceMax", x, [1], keepdims=0)
    steps = graph("Div", graph("Max", largest, least), 255.0 - zero)
    zeros = graph("Expand", np.uint8(zero), graph("Shape", steps))
    product = multiply(graph("QuantizeLinear", x, steps, zeros, axis=0), 1.0, zero)
    return graph("Add", graph("Mul", product, graph("Unsqueeze", steps, [1])), layer.bias)
