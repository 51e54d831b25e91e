"""What the store holds of a picture for telling copies."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Pixels
from lookalike.copies.filters import normalised_detail
from lookalike.copies.flattening import Colour, flattening_ground, is_near, reflattened
from lookalike.copies.placement import Size, scaling
from lookalike.descriptors.distances import unit
from lookalike.descriptors.ground import TOLERANCE, plain_ground
from lookalike.descriptors.keypoints import KEYPOINT_SIDE, find_keypoints, mirrored, parse_keypoints
from lookalike.pictures.facts import Facts
from lookalike.pictures.picture import resized
from lookalike.pictures.preview import open_preview

TINY = 32
"""The side at which two pictures are first compared: as in perceptual hashes."""


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A picture's stored preview and keypoints. Each is decoded when it is first needed.

    Attributes:
        preview: A small JPEG.
        stored_keypoints: As `descriptors.keypoints` writes them.
        size: Width and height of the upright original.
        transparent: Whether the original has transparency, which the preview shows as a ground.
        facts: What the original says about itself.
        new_ground: A colour to show in place of that ground.
    """

    preview: bytes
    stored_keypoints: bytes
    size: Size
    transparent: bool = False
    facts: Facts = field(default_factory=Facts)
    new_ground: Colour | None = None

    def __reduce__(self) -> tuple[type[Thumbnail], tuple[object, ...]]:
        """Travel to a worker process without what was decoded."""
        return Thumbnail, tuple(getattr(self, field.name) for field in fields(self))

    def on_ground_of(self, other: Thumbnail) -> Thumbnail | None:
        """As if flattened on the plain ground of `other`; None if that would change nothing."""
        if not self.transparent or other.transparent or other.ground is None:
            return None
        if np.abs(other.ground - flattening_ground(self.rgb)).max() <= 2 * TOLERANCE:
            return None
        return replace(self, new_ground=tuple(other.ground.tolist()))

    def enriched(self) -> Thumbnail:
        """With the keypoints of a half-size view too, which a small crop shares with its source."""
        coarse = find_keypoints(self.grey, KEYPOINT_SIDE // 2)
        return replace(self, stored_keypoints=self.stored_keypoints + coarse.tobytes())

    @cached_property
    def rgb(self) -> Pixels:
        """The preview in colour."""
        rgb = open_preview(self.preview)
        return rgb if self.new_ground is None else reflattened(rgb, None, self.new_ground)

    @cached_property
    def grey(self) -> Pixels:
        """The preview in grey."""
        return np.asarray(cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY))

    @cached_property
    def keypoints(self) -> Array:
        """The keypoints, as records."""
        return parse_keypoints(self.stored_keypoints)

    @cached_property
    def both_ways(self) -> Array:
        """The keypoints, followed by their mirror images."""
        return np.concatenate([self.keypoints, mirrored(self.keypoints)])

    @cached_property
    def ground(self) -> Floats | None:
        """The colour of the plain ground, if the picture lies on one."""
        return plain_ground(self.rgb)

    @cached_property
    def boxes(self) -> list[tuple[Floats, Floats]]:
        """The whole picture, and then the box of what lies on its ground, if that is smaller.

        Each is a matrix from the unit square onto the box, and the box's tiny view, of length one.
        """
        height, width = self.grey.shape
        boxes = [(0, 0, width, height)]
        if self.ground is not None:
            figure = ~is_near(self.rgb, self.ground, 2 * TOLERANCE)
            x, y, across, down = cv2.boundingRect(figure.view(np.uint8))
            if min(across, down) > 1 and (across, down) != (width, height):
                boxes.append((x, y, across, down))
        return [
            (
                scaling(across / width, down / height, x / width, y / height),
                _tiny_view(self.grey[y : y + down, x : x + across]),
            )
            for x, y, across, down in boxes
        ]


def _tiny_view(grey: Pixels) -> Floats:
    return unit(normalised_detail(resized(grey, (TINY, TINY))).ravel())
