"""The contract that every descriptor, built in or a user's own, fulfils."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lookalike.arguments import check_type
from lookalike.arrays import Floats
from lookalike.descriptors.distances import DISTANCES, Distance, cosine, euclidean, unit_cosine
from lookalike.errors import InputError
from lookalike.pictures.picture import Picture

Describe = Callable[[Sequence[Picture]], Floats]
"""From n pictures to an (n, dimensions) array."""


@dataclass(frozen=True)
class Descriptor:
    """One kind of evidence: a way to turn pictures into vectors, and to compare those.

    Attributes:
        name: What `by` calls it.
        family: The group that it is asked for and explained in.
        describe: From n pictures to an (n, dimensions) array. Called from several threads; a
            picture's vector must not depend on the others in its batch.
        distance: `"euclidean"`, `"cosine"`, or a function from (q, dimensions) and
            (n, dimensions) arrays to (q, n) distances.
        version: Change it whenever the vectors would change. They are then computed again.
        mixed_units: Whether each dimension is divided by its standard deviation in the collection
            before `distance` sees it.
        automatic: Whether `auto` weighs it when `by` does not name it.
        half_precision: Whether 16-bit floats are enough to store it.

    Raises:
        InputError: If an argument has the wrong type, or `distance` is no known name.

    Example:
        >>> mean_colour = each(lambda picture: picture.rgb.mean((0, 1)))
        >>> tint = Descriptor("tint", "colour", mean_colour, distance="cosine")
        >>> tint.describe([Picture(np.full((2, 2, 3), (30, 20, 10), np.uint8), (2, 2))]).tolist()
        [[30.0, 20.0, 10.0]]
    """

    name: str
    family: str
    describe: Describe
    distance: Distance | str = euclidean
    version: str = "1"
    mixed_units: bool = False
    automatic: bool = True
    half_precision: bool = False

    def __post_init__(self) -> None:
        check_type("a descriptor's name", self.name, str, "text")
        check_type("a descriptor's family", self.family, str, "text")
        if not callable(self.describe):
            raise InputError("describe must be a function from a list of pictures to an array")
        if not callable(self.distance) and self.distance not in list(DISTANCES):
            raise InputError(f"a distance is a function, or one of: {', '.join(DISTANCES)}")

    @cached_property
    def compare(self) -> Distance:
        """The function that `distance` is or names."""
        return DISTANCES[self.distance] if isinstance(self.distance, str) else self.distance

    @property
    def is_angular(self) -> bool:
        """Whether only the direction of its vectors counts."""
        return self.compare in (cosine, unit_cosine)

    @property
    def fingerprint(self) -> str:
        """What its stored vectors are filed under. It covers all that changes their bytes."""
        return f"{self.name}:{self.version}:{self._dtype.name}"

    def encode(self, pictures: Sequence[Picture]) -> list[bytes]:
        """Describe a batch, and give each picture's vector as the store keeps it.

        Raises:
            InputError: Unless `describe` gives one row of finite numbers for each picture.
        """
        with np.errstate(over="ignore"):
            vectors = np.asarray(self.describe(pictures), self._dtype)
        if vectors.ndim != 2 or len(vectors) != len(pictures) or not vectors.size:
            raise InputError(
                f"the descriptor '{self.name}' must give one row of numbers for each picture; "
                f"for {len(pictures)} it gave shape {vectors.shape}"
            )
        if not np.isfinite(vectors).all():
            raise InputError(f"the descriptor '{self.name}' gave NaN, or a number too large")
        return [vector.tobytes() for vector in vectors]

    def parse(self, values: Sequence[bytes]) -> Floats:
        """A float32 matrix from stored vectors.

        Raises:
            InputError: If they differ in length.
        """
        if len(set(map(len, values))) > 1:
            raise InputError(f"the vectors of '{self.name}' differ in length; change its version")
        matrix = np.frombuffer(b"".join(values), self._dtype).reshape(len(values), -1)
        return matrix.astype(np.float32)

    @property
    def _dtype(self) -> np.dtype[np.floating]:
        return np.dtype("<f2" if self.half_precision else "<f4")


@dataclass(frozen=True)
class each:
    """Make a function of one picture into a function of a batch, for a `Descriptor`.

    Attributes:
        function: From a picture to its vector.
    """

    function: Callable[[Picture], Floats]

    def __call__(self, pictures: Sequence[Picture]) -> Floats:
        return np.array([self.function(picture) for picture in pictures], np.float32)
