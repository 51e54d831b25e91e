"""The contract that every encoder, built in or a user's own, fulfils."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lookalike.arrays import Floats
from lookalike.pictures.picture import Picture, Squeeze


class Parts(NamedTuple):
    """Vectors for pieces of some pictures, by which `inside` finds things in them.

    Attributes:
        vectors: (n, parts, dimensions), in the space of the encoder's other vectors, less what
            all parts have in common. Only their signs are stored.
        boxes: (n, parts, 4): left, top, right and bottom, as shares of the picture's sides.
    """

    vectors: Floats
    boxes: Floats


class Calibration(NamedTuple):
    """What an encoder's cosines mean. A hit's `confidence` is reckoned from it.

    Attributes:
        unrelated: The mean cosine between two pictures that have nothing in common.
        words: The cosine at which one word is as likely to fit a picture as not.
    """

    unrelated: float
    words: float


@dataclass(frozen=True)
class Encoder:
    """A model that turns pictures, and perhaps words, into vectors of what they show.

    Give one to `Collection` as its `model`. Its vectors become the descriptor `meaning`, and are
    compared by cosine.

    Attributes:
        id: The name by which a folder remembers it.
        version: Change it whenever the vectors would change. They are then computed again.
        embed_pictures: From n pictures to an (n, dimensions) array. It is called from several
            threads, and a picture's vector must not depend on the others in its batch.
        embed_words: From n texts to an (n, dimensions) array in the same space. None if the model
            knows no words.
        prepare: Fetches and loads the model. It is called before pictures are indexed, in the
            caller's thread, where Ctrl-C can stop it. None if there is nothing to do.
        embed_parts: From n pictures to their `Parts`, equally many for each. None if the model
            gives none; `inside` then refuses.
        calibration: What its cosines mean. Without it, a search by words has no confidence, and
            one by example takes most pairs of the collection to be unrelated.
        squeeze: Gives the resampling that `embed_pictures` asks `Picture.shared` for. Indexing
            then has its worker processes do that. None to do it all in `embed_pictures`.
    """

    id: str
    version: str
    embed_pictures: Callable[[Sequence[Picture]], Floats]
    embed_words: Callable[[Sequence[str]], Floats] | None = None
    prepare: Callable[[], object] | None = None
    embed_parts: Callable[[Sequence[Picture]], Parts] | None = None
    calibration: Calibration | None = None
    squeeze: Callable[[], Squeeze] | None = None
