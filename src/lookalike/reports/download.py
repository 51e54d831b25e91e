"""How far a model's download has come, for a status that is shown while it runs."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lookalike.encoders.table import MODELS
from lookalike.records import Record


@dataclass(frozen=True)
class Download(Record):
    """A download that is under way.

    Attributes:
        done: The bytes of the present file that have arrived.
        size: The size of the whole model, in words.
    """

    done: int
    size: str


def download_of(model: str | None) -> Download | None:
    """Look at the partial file in the hub's cache. None if the model has none."""
    if model not in MODELS:
        return None
    from huggingface_hub.constants import HF_HUB_CACHE

    blobs = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "blobs")
    with suppress(FileNotFoundError):  # It was finished just now.
        if partial := [path.stat() for path in blobs.glob("*.incomplete")]:
            return Download(max(partial, key=lambda x: x.st_mtime).st_size, MODELS[model].size)
    return None
