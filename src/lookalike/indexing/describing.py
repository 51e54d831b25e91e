"""From one picture to the values that the store keeps. Threads and clusters both run this."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.keypoints import KEYPOINTS_VERSION, find_keypoints
from lookalike.pictures.decode import decode_stream
from lookalike.pictures.picture import DECODER_VERSION, Picture
from lookalike.pictures.preview import make_preview
from lookalike.store.results import Description, Facts

PREVIEW = f"+preview:1:{DECODER_VERSION}"
KEYPOINTS = f"+keypoints:{KEYPOINTS_VERSION}:{DECODER_VERSION}"


@dataclass(frozen=True)
class Recipe:
    """All that is computed for each picture of a collection."""

    descriptors: tuple[Descriptor, ...]

    @cached_property
    def fingerprints(self) -> frozenset[str]:
        return frozenset({PREVIEW, KEYPOINTS, *(d.fingerprint for d in self.descriptors)})

    def describe(self, picture: Picture, wanted: Collection[str]) -> Description:
        values = {
            d.fingerprint: d.encode(picture) for d in self.descriptors if d.fingerprint in wanted
        }
        if PREVIEW in wanted:
            values[PREVIEW] = make_preview(picture)
        if KEYPOINTS in wanted:
            values[KEYPOINTS] = find_keypoints(picture.grey).tobytes()
        facts = Facts(picture.pixel_hash, *picture.size, picture.format, picture.alpha is not None)
        return Description(facts, values)

    def describe_bytes(self, data: bytes, name: str, wanted: Collection[str]) -> Description:
        return self.describe(decode_stream(io.BytesIO(data), name), wanted)
