"""Find a model's files: in a folder that the user names, or on the Hugging Face hub."""

import hashlib
import logging
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from lookalike.errors import ModelError

WEIGHTS, CONFIGURATION = "model.safetensors", "config.json"
TOKENISERS = {1: "spiece.model", 2: "tokenizer.model"}
"""By generation of SigLIP."""

_ABANDONED_SECONDS = 600
"""A partial download that nothing has written to for this long belongs to no running program."""

_LONGEST_WAIT = 24 * 3600
"""Seconds. People set a huge timeout to mean none, and the hub's client overflows on it."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Weights:
    """One model's files, known by their content and so the same wherever they lie.

    Attributes:
        name: The repository on the hub, or the folder of weights that are not a known model's.
        digest: The SHA-256 of `model.safetensors`.
        generation: 1 for SigLIP, 2 for SigLIP 2. They prepare words and pictures differently.
        revision: The commit to download. None if there is nothing to download.
        size: The size of the download, for messages.
        folder: A copy that the user has named.
    """

    name: str
    digest: str
    generation: int
    revision: str | None = None
    size: str = ""
    folder: Path | None = field(default=None, compare=False)

    @property
    def tokeniser(self) -> str:
        """The name of the tokeniser's file."""
        return TOKENISERS[self.generation]

    def locate(self, name: str) -> Path:
        """The path of one of the model's files, from a copy if there is one, else from the hub.

        Raises:
            ModelError: If no copy has the file and it cannot be downloaded.
        """
        for folder in self._copies():
            if (folder / name).is_file():
                return folder / name
        if self.revision is None or (self.folder and self.folder.is_dir()):
            raise ModelError(f"{self.folder} has no {name}; it should hold the model's files")
        if path := self._downloaded(name):
            return path
        self._download()
        return self.locate(name)

    def remember_copy(self) -> None:
        """Note where the copy lies, so that the model's name alone finds it without a network."""
        if self.folder and self.folder != self._remembered_copy():
            self._note.write_bytes(os.fsencode(self.folder))

    @property
    def _note(self) -> Path:
        return cache_folder() / f"{self.digest[:16]}.folder"

    def _remembered_copy(self) -> Path | None:
        return Path(os.fsdecode(self._note.read_bytes())) if self._note.exists() else None

    def _copies(self) -> list[Path]:
        named = (self.folder, os.environ.get("LOOKALIKE_MODEL"), self._remembered_copy())
        folders = [Path(folder).expanduser() for folder in named if folder]
        return [x for x in folders if (x / WEIGHTS).is_file() and digest_in(x) == self.digest]

    def _downloaded(self, name: str) -> Path | None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(path) if isinstance(path, str) else None

    def _download(self) -> None:
        """Fetch all that the model will ever need, so that no later run wants the network."""
        from huggingface_hub import constants, hf_hub_download

        constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
        missing = [x for x in (CONFIGURATION, self.tokeniser, WEIGHTS) if not self._downloaded(x)]
        what = f"{self.name} ({self.size})" if WEIGHTS in missing else f"the rest of {self.name}"
        log.warning("Downloading %s from huggingface.co, once.", what)
        try:
            for name in missing:
                # The model is public, and an expired token of the user's would be refused.
                path = hf_hub_download(self.name, name, revision=self.revision, token=False)
                _remove_abandoned(Path(path).parents[2] / "blobs")
        except Exception as error:  # The hub's client lets its HTTP library's own errors through.
            raise ModelError(
                f"cannot download {self.name} ({type(error).__name__}). Connect to the network, "
                "name a copy with --model FOLDER, or use --profile classic, which needs no model"
            ) from error


def cache_folder() -> Path:
    """Where prepared models are kept: `LOOKALIKE_CACHE`, else the user's cache folder."""
    folder = Path(os.environ.get("LOOKALIKE_CACHE") or platformdirs.user_cache_path("lookalike"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest_in(folder: Path) -> str:
    """The SHA-256 of the weights in a folder. They are read only when new or changed."""
    path = folder / WEIGHTS
    status = path.stat()
    stamp = os.fsencode(f"{path}:{status.st_size}:{status.st_mtime_ns}")
    note = cache_folder() / f"{hashlib.sha256(stamp).hexdigest()[:16]}.sha256"
    if not note.exists() or not note.stat().st_size:
        note.write_text(file_digest(path))
    return note.read_text()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _remove_abandoned(blobs: Path) -> None:
    """The hub's client removes a partial file on Ctrl-C, but not when its process is killed."""
    for path in blobs.glob("*.incomplete"):
        if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
            path.unlink(missing_ok=True)
