"""Tell from a picture's embedding whether it is likely to hold writing."""

import hashlib
from functools import lru_cache

import numpy as np

from lookalike.arrays import Floats
from lookalike.encoders.cache import cached_file
from lookalike.encoders.encoder import Encoder

_WITH_WRITING = (
    "text",
    "a screenshot",
    "a screenshot of a web page",
    "a screenshot of a chat on a phone",
    "a scanned document",
    "a receipt",
    "a page of text",
    "a handwritten note",
    "a sign with words on it",
    "a poster with text",
    "a book cover with a title",
    "a label with text",
    "a slide of a presentation",
    "a chart with labels",
    "a meme with a caption",
    "a menu",
    "a ticket",
    "a logo with a name",
    "a map with names",
)
_WITHOUT_WRITING = (
    "a photo",
    "a photo of people",
    "a photo of a person",
    "a photo of people doing sport",
    "a photo of an animal",
    "a photo of a landscape",
    "a photo of a building",
    "a photo of a vehicle",
    "a photo of food",
    "a photo of a plant",
    "a photo of an object",
    "a photo of a room",
    "a photo of a street",
    "a drawing",
    "an illustration of an animal",
    "an icon",
    "a texture",
    "a painting",
)


class WritingClassifier:
    """A zero-shot classifier: the nearest of some phrases decides, so no model needs a threshold.

    The phrases' vectors are kept in the model cache, so indexing does not load the text model.

    Args:
        encoder: One that embeds words.
    """

    def __init__(self, encoder: Encoder) -> None:
        phrases = (*_WITH_WRITING, *_WITHOUT_WRITING)

        def embed() -> bytes:
            assert encoder.embed_words is not None
            return np.asarray(encoder.embed_words(phrases), np.float32).tobytes()

        key = hashlib.sha256(repr((encoder.id, encoder.version, phrases)).encode()).hexdigest()
        values = np.fromfile(cached_file(f"phrases-{key[:16]}", "f32", embed), np.float32)
        vectors = values.reshape(len(phrases), -1)
        self._phrases = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def __call__(self, vectors: Floats) -> Floats:
        """For (n, dimensions) picture vectors, n margins. Above zero, one is worth reading."""
        cosines, split = vectors @ self._phrases.T, len(_WITH_WRITING)
        margins: Floats = cosines[:, :split].max(1) - cosines[:, split:].max(1)
        return margins


@lru_cache(maxsize=4)
def classifier_of(encoder: Encoder) -> WritingClassifier:
    """The process's one classifier for an encoder."""
    return WritingClassifier(encoder)
