"""Every built-in descriptor, and the profiles that group them."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from lookalike.arguments import check_type
from lookalike.arrays import Floats
from lookalike.descriptors.cooccurrence import cooccurrence
from lookalike.descriptors.descriptor import Descriptor, each
from lookalike.descriptors.distances import unit_cosine
from lookalike.descriptors.edges import edges
from lookalike.descriptors.gradient import gradient
from lookalike.descriptors.grain import grain
from lookalike.descriptors.grey_histogram import grey_histogram
from lookalike.descriptors.keypoints import KEYPOINT_SIDE
from lookalike.descriptors.meaning import meaning
from lookalike.descriptors.min_max import min_max
from lookalike.descriptors.outline import outline
from lookalike.descriptors.palette import palette
from lookalike.descriptors.patterns import patterns
from lookalike.descriptors.rays import rays, rays_distance
from lookalike.descriptors.second_order import second_order
from lookalike.descriptors.surface import Surface, on_surface
from lookalike.encoders.encoder import Encoder
from lookalike.errors import InputError
from lookalike.pictures.picture import Picture


def _modern(name: str, family: str, function: Callable[[Picture], Floats]) -> Descriptor:
    return Descriptor(name, family, each(function), unit_cosine, half_precision=True)


def paper_texture(
    name: str, function: Callable[[Surface], Floats], preprocess: bool = True
) -> Descriptor:
    """One of Abdulsalam's descriptors, with or without that paper's preprocessing."""
    describe = each(on_surface(function, preprocess))
    return Descriptor(name, "texture", describe, mixed_units=True, automatic=False)


PAPER_TEXTURES = {
    "cooccurrence": cooccurrence,
    "gradient": gradient,
    "min-max": min_max,
    "second-order": second_order,
}
"""Abdulsalam's V1 to V4."""

CLASSIC = (
    _modern("outline", "shape", outline),
    _modern("edges", "shape", edges),
    Descriptor("rays", "shape", each(rays), rays_distance, automatic=False),
    _modern("palette", "colour", palette),
    Descriptor(
        "grey-histogram", "colour", each(grey_histogram), automatic=False, half_precision=True
    ),
    _modern("patterns", "texture", patterns),
    _modern("grain", "texture", grain),
    *(paper_texture(name, function) for name, function in PAPER_TEXTURES.items()),
)


class Profile(NamedTuple):
    """A choice between quality and speed.

    Attributes:
        base: The descriptors that the stored neighbour lists are built on.
        has_encoder: Whether it runs a model, and so has the descriptor `meaning`.
        keypoint_side: The size at which keypoints are sought. Smaller finds fewer small crops.
    """

    base: tuple[str, ...]
    has_encoder: bool
    keypoint_side: int = KEYPOINT_SIDE


PROFILES = {
    "best": Profile(("meaning",), has_encoder=True),
    "fast": Profile(("meaning",), has_encoder=True, keypoint_side=96),
    "classic": Profile(("outline", "edges", "palette", "patterns", "grain"), has_encoder=False),
}


def built_in(encoder: Encoder | None) -> tuple[Descriptor, ...]:
    """The descriptors of a profile with this encoder, or with none."""
    return (meaning(encoder), *CLASSIC) if encoder else CLASSIC


def resolve(
    by: Iterable[str] | Mapping[str, float], descriptors: Mapping[str, Descriptor]
) -> dict[str, float]:
    """Weights by descriptor, from families or descriptors. A family's members share its weight."""
    weights: dict[str, float] = {}
    for asked, weight in (by if isinstance(by, Mapping) else dict.fromkeys(by, 1.0)).items():
        check_type("a name in `by`", asked, str, "text")
        check_type(f"the weight of '{asked}'", weight, numbers.Real, "a number")
        if not (weight == 0 or 1e-9 <= weight <= 1e9):  # Scores are sums in float32.
            raise InputError(f"the weight of '{asked}' must be 0 or from 1e-9 to 1e9, not {weight}")
        members = _members(asked.strip(), descriptors)
        for name in members if weight else ():
            weights[name] = weights.get(name, 0) + weight / len(members)
    if not weights:
        raise InputError("name at least one family or descriptor with a weight above zero")
    return weights


def _members(asked: str, descriptors: Mapping[str, Descriptor]) -> list[str]:
    name = asked if asked in descriptors else asked.lower().replace("color", "colour")
    if name in descriptors:
        return [name]
    family = [d for d in descriptors.values() if d.family in (asked, name)]
    if not family:
        if name == "meaning":
            raise InputError("the classic profile has no meaning or words; use --profile best")
        known = dict.fromkeys([*(d.family for d in descriptors.values()), *descriptors])
        raise InputError(f"no family or descriptor '{asked}'; choose from {', '.join(known)}")
    return [d.name for d in family if d.automatic] or [d.name for d in family]
