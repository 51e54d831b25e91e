"""Read SVG: parse it within limits, rewrite what resvg cannot draw, and render it."""

from lookalike.pictures.decoders.svg.render import read

__all__ = ["read"]
