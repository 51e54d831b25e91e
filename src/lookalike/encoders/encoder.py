"""The contract that every encoder, built in or a user's own, fulfils."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lookalike.arrays import Floats
from lookalike.pictures.picture import Picture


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
    """

    id: str
    version: str
    embed_pictures: Callable[[Sequence[Picture]], Floats]
    embed_words: Callable[[Sequence[str]], Floats] | None = None
    prepare: Callable[[], object] | None = None
