"""From one picture to the values that the store keeps. Threads and clusters both run this."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.keypoints import KEYPOINTS_VERSION, find_keypoints
from lookalike.descriptors.table import PROFILES, built_in
from lookalike.encoders.encoder import Encoder
from lookalike.pictures.decode import decode_stream
from lookalike.pictures.picture import Picture
from lookalike.pictures.preview import make_preview
from lookalike.store.results import Description, Facts

PREVIEW = "+preview:1"


@dataclass(frozen=True)
class Recipe:
    """All that is computed for each picture of a collection."""

    descriptors: tuple[Descriptor, ...]
    keypoint_side: int
    encoder: Encoder | None

    @classmethod
    def of(cls, profile: str, encoder: Encoder | None, own: Sequence[Descriptor]) -> "Recipe":
        """A profile's descriptors, and a user's `own`."""
        return cls((*built_in(encoder), *own), PROFILES[profile].keypoint_side, encoder)

    @property
    def keypoints(self) -> str:
        """Their fingerprint."""
        return f"+keypoints:{KEYPOINTS_VERSION}:{self.keypoint_side}"

    @cached_property
    def fingerprints(self) -> frozenset[str]:
        return frozenset({PREVIEW, self.keypoints, *(d.fingerprint for d in self.descriptors)})

    def describe(self, picture: Picture, wanted: Collection[str]) -> Description:
        values = {
            d.fingerprint: d.encode([picture])[0]
            for d in self.descriptors
            if d.fingerprint in wanted
        }
        if PREVIEW in wanted:
            values[PREVIEW] = make_preview(picture)
        if self.keypoints in wanted:
            values[self.keypoints] = find_keypoints(picture.grey, self.keypoint_side).tobytes()
        facts = Facts(picture.pixel_hash, *picture.size, picture.format, picture.alpha is not None)
        return Description(facts, values)

    def describe_bytes(self, data: bytes, name: str, wanted: Collection[str]) -> Description:
        return self.describe(decode_stream(io.BytesIO(data), name), wanted)
