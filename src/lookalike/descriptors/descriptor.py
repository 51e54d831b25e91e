"""The contract that every descriptor, built in or a user's own, fulfils."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.distances import Distance, euclidean
from lookalike.errors import InputError
from lookalike.pictures.picture import DECODER_VERSION, Picture

Describe = Callable[[Sequence[Picture]], Floats]


@dataclass(frozen=True)
class Descriptor:
    """One kind of evidence.

    Attributes:
        name: What `by` calls it.
        family: The group that it is asked for and explained in.
        describe: From n pictures to an (n, dimensions) array. Called from several threads; a
            picture's vector must not depend on the others in its batch.
        distance: From (q, dimensions) and (n, dimensions) arrays to (q, n) distances.
        version: Change it whenever the vectors would change. They are then computed again.
        mixed_units: Whether each dimension is scaled by its spread in the collection before
            `distance` sees it.
        automatic: Whether `auto` weighs it when `by` does not name it.
        half_precision: Whether 16-bit floats are enough to store it.
    """

    name: str
    family: str
    describe: Describe
    distance: Distance = euclidean
    version: str = "1"
    mixed_units: bool = False
    automatic: bool = True
    half_precision: bool = False

    @property
    def fingerprint(self) -> str:
        return f"{self.name}:{self.version}:{DECODER_VERSION}"

    def encode(self, picture: Picture) -> bytes:
        """One picture's vector, as the store keeps it."""
        vectors = np.asarray(self.describe([picture]), self._dtype)
        if (
            vectors.ndim != 2
            or len(vectors) != 1
            or not vectors.size
            or not np.isfinite(vectors).all()
        ):
            raise InputError(
                f"the descriptor '{self.name}' must give one row of finite numbers for each "
                f"picture; for one it gave shape {vectors.shape}"
            )
        return vectors.tobytes()

    def parse(self, values: Sequence[bytes]) -> Floats:
        """A float32 matrix from stored vectors."""
        if len(set(map(len, values))) > 1:
            raise InputError(f"the vectors of '{self.name}' differ in length; change its version")
        return (
            np.frombuffer(b"".join(values), self._dtype).reshape(len(values), -1).astype(np.float32)
        )

    @property
    def _dtype(self) -> str:
        return "<f2" if self.half_precision else "<f4"


@dataclass(frozen=True)
class each:
    """Make a function of one picture into a function of a batch."""

    function: Callable[[Picture], Floats]

    def __call__(self, pictures: Sequence[Picture]) -> Floats:
        return np.array([self.function(picture) for picture in pictures], np.float32)
