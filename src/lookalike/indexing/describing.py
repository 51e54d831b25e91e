"""The recipe: all that the store keeps for each picture of a collection."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.keypoints import KEYPOINTS_VERSION, find_keypoints
from lookalike.descriptors.parts import encode_parts, parts_fingerprint
from lookalike.descriptors.table import CLASSIC, PROFILES, built_in
from lookalike.encoders.encoder import Encoder, Parts
from lookalike.pictures.picture import Picture
from lookalike.pictures.preview import make_preview

PREVIEW = "+preview:1"
"""The fingerprint of previews."""


class Step(NamedTuple):
    """Work on a batch of pictures that stays in the calling process: a model, or a user's code.

    Attributes:
        name: What a message calls it.
        gives: The fingerprints of its results.
        run: From pictures to the results of each, by fingerprint.
    """

    name: str
    gives: frozenset[str]
    run: Callable[[Sequence[Picture]], Sequence[Mapping[str, bytes]]]


@dataclass(frozen=True)
class Recipe:
    """All that is computed for each picture of a collection.

    Attributes:
        descriptors: The profile's, and then the user's.
        keypoint_side: The size at which keypoints are sought.
        encoder: The model behind `meaning`, if the profile has one.
    """

    descriptors: tuple[Descriptor, ...]
    keypoint_side: int
    encoder: Encoder | None

    @classmethod
    def of(cls, profile: str, encoder: Encoder | None, own: Sequence[Descriptor]) -> Recipe:
        """A profile's descriptors, and a user's `own`."""
        return cls((*built_in(encoder), *own), PROFILES[profile].keypoint_side, encoder)

    @property
    def keypoints(self) -> str:
        """Their fingerprint."""
        return _keypoints_fingerprint(self.keypoint_side)

    @cached_property
    def parts(self) -> str | None:
        """Their fingerprint; None if the encoder gives no parts."""
        encoder = self.encoder
        return parts_fingerprint(encoder) if encoder and encoder.embed_parts else None

    @cached_property
    def fingerprints(self) -> frozenset[str]:
        """Of the results that a picture needs to be searched."""
        others = filter(None, (PREVIEW, self.keypoints, self.parts))
        return frozenset({*others, *(d.fingerprint for d in self.descriptors)})

    @cached_property
    def steps(self) -> list[Step]:
        """All that `built_in_values` leaves to do."""
        steps = [
            Step(d.name, frozenset([d.fingerprint]), partial(_encode, d))
            for d in self.descriptors
            if d not in CLASSIC
        ]
        if self.parts and self.encoder and (embed := self.encoder.embed_parts):
            steps.append(Step("parts", frozenset([self.parts]), partial(_parts, self.parts, embed)))
        return steps


def built_in_values(
    picture: Picture, wanted: Collection[str], keypoint_side: int
) -> dict[str, bytes]:
    """The wanted among the classic descriptors, preview and keypoints, by fingerprint."""
    values = {d.fingerprint: d.encode([picture])[0] for d in CLASSIC if d.fingerprint in wanted}
    if PREVIEW in wanted:
        values[PREVIEW] = make_preview(picture)
    if (keypoints := _keypoints_fingerprint(keypoint_side)) in wanted:
        values[keypoints] = find_keypoints(picture.grey, keypoint_side).tobytes()
    return values


def _keypoints_fingerprint(side: int) -> str:
    return f"+keypoints:{KEYPOINTS_VERSION}:{side}"


def _parts(
    fingerprint: str, embed: Callable[[Sequence[Picture]], Parts], pictures: Sequence[Picture]
) -> list[dict[str, bytes]]:
    return [{fingerprint: value} for value in encode_parts(embed(pictures))]


def _encode(descriptor: Descriptor, pictures: Sequence[Picture]) -> list[dict[str, bytes]]:
    fingerprint = descriptor.fingerprint
    return [{fingerprint: value} for value in descriptor.encode(pictures)]
