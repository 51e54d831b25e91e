"""What the store holds of a picture for telling copies, so that no original is needed."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from lookalike.arrays import Array, Floats, Pixels
from lookalike.descriptors.distances import unit
from lookalike.descriptors.ground import rim
from lookalike.descriptors.keypoints import KEYPOINT_SIDE, find_keypoints, mirrored, parse_keypoints
from lookalike.pictures.picture import resized
from lookalike.pictures.preview import open_preview

GLANCE = 16


@dataclass(frozen=True, eq=False)
class Print:
    """A preview, keypoints and the original's size. Its frame has the longer side as unit."""

    preview: bytes
    stored_keypoints: bytes
    size: tuple[int, int]

    def enriched(self) -> "Print":
        """With the keypoints of a half-size view too, which a small crop shares with its source."""
        coarse = find_keypoints(self.grey, KEYPOINT_SIDE // 2)
        return replace(self, stored_keypoints=self.stored_keypoints + coarse.tobytes())

    @cached_property
    def rgb(self) -> Pixels:
        return open_preview(self.preview)

    @cached_property
    def grey(self) -> Pixels:
        return open_preview(self.preview, in_colour=False)

    @cached_property
    def is_colourful(self) -> bool:
        return bool(np.ptp(self.rgb[::8, ::8], axis=2).mean() > 8)

    @cached_property
    def is_emblem(self) -> bool:
        """Whether it is a whole drawing on a plain ground. A crop would cut through the drawing."""
        edge, tolerance = rim(self.grey).astype(int), np.ptp(self.grey) / 10
        return bool((np.abs(edge - np.median(edge)) <= tolerance).mean() > 0.75)

    @cached_property
    def extent(self) -> Floats:
        return np.asarray(np.array(self.size) / max(self.size))

    @cached_property
    def corners(self) -> Floats:
        return np.asarray(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self.extent)

    @cached_property
    def resolution(self) -> int:
        """Real pixels along the longer side: a small icon's preview is only enlarged."""
        return min(max(self.size), max(self.grey.shape))

    @cached_property
    def keypoints(self) -> Array:
        return parse_keypoints(self.stored_keypoints)

    @cached_property
    def both_ways(self) -> Array:
        """The keypoints, followed by their mirror images."""
        return np.concatenate([self.keypoints, mirrored(self.keypoints)])

    @cached_property
    def drawing(self) -> tuple[int, int, int, int]:
        """The box, in preview pixels, of all that differs from the first corner."""
        differs = cv2.absdiff(self.grey, np.full_like(self.grey, self.grey[0, 0])) > 20
        box = cv2.boundingRect(differs.view(np.uint8))
        return (box[0], box[1], box[2], box[3]) if min(box[2:]) > 1 else self.whole

    @property
    def whole(self) -> tuple[int, int, int, int]:
        return 0, 0, self.grey.shape[1], self.grey.shape[0]

    @cached_property
    def glances(self) -> list[Floats]:
        """Tiny unit-length views of the whole and of the drawing, for a first comparison."""
        views = {}
        for x, y, width, height in {self.whole, self.drawing}:
            view = resized(self.grey[y : y + height, x : x + width], (GLANCE, GLANCE))
            views[x, y, width, height] = unit(view.ravel() - np.float32(view.mean()))
        return [views[self.whole], views[self.drawing]]
