"""Work out the date, name, place and metadata words of files that are new to the store."""

from datetime import timedelta

import numpy as np

from lookalike.catalogue import places
from lookalike.catalogue.dates import EPOCH, date_of, seconds_of
from lookalike.pictures.words import Word
from lookalike.store.annotations import Annotations
from lookalike.store.database import Database
from lookalike.store.description import parse_facts
from lookalike.store.terms import name_tokens
from lookalike.store.writing import Writing


def annotate(database: Database) -> None:
    """Fill in every missing annotation. It writes nothing, and is quick, when none is missing."""
    annotations = Annotations(database)
    while annotations.undated():
        with database.transaction():
            annotations.set_dates(_dated(*file) for file in annotations.undated())
    while unplaced := annotations.unplaced(places.current_codes()):
        contents, latitudes, longitudes = zip(*unplaced, strict=True)
        codes = places.codes_of(places.locate(np.array(latitudes), np.array(longitudes)))
        with database.transaction():
            annotations.set_places(zip(contents, codes.tolist(), strict=True))
    while annotations.unindexed_words():
        with database.transaction():
            texts = dict(annotations.unindexed_words())
            for content, facts in texts.items():
                words = [Word(text) for text in parse_facts(facts).words.split()]
                Writing(database).put(content, words, in_metadata=True)
            annotations.set_words_indexed(texts)


def _dated(path: str, modified: int, taken: int | None) -> tuple[str, int, str]:
    capture = None if taken is None else EPOCH + timedelta(seconds=taken)
    return path, seconds_of(date_of(path, modified, capture)), name_tokens(path)
