"""Find the published SigLIP files: in a folder that the user names, or on the Hugging Face hub."""

import hashlib
import logging
import os
from pathlib import Path

import platformdirs

from lookalike.errors import ModelError

REPOSITORY = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
PUBLISHED_DIGEST = "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
WEIGHTS, TOKENIZER = "model.safetensors", "spiece.model"
_SIZES = {WEIGHTS: "813 MB", TOKENIZER: "1 MB"}

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    folder = Path(os.environ.get("LOOKALIKE_CACHE") or platformdirs.user_cache_path("lookalike"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def locate(name: str, folder: Path | None) -> Path:
    """The path of one of the model's files, downloaded if it has to be."""
    if folder:
        if not (folder / name).is_file():
            raise ModelError(f"{folder} has no {name}; it should hold the files of {REPOSITORY}")
        return folder / name
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    log.warning(
        "Downloading %s of %s (%s) from huggingface.co, once.", name, REPOSITORY, _SIZES[name]
    )
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise ModelError(
            f"cannot download {REPOSITORY} ({type(error).__name__}). Connect to the network, name "
            "a copy with --model FOLDER, or use --profile classic, which needs no model"
        ) from error


def digest(folder: Path | None) -> str:
    """The SHA-256 of the weights. A named file is read only when it is new or has changed."""
    if folder is None:
        return PUBLISHED_DIGEST
    path = locate(WEIGHTS, folder)
    status = path.stat()
    stamp = os.fsencode(f"{path}:{status.st_size}:{status.st_mtime_ns}")
    note = cache_folder() / f"{hashlib.sha256(stamp).hexdigest()[:16]}.sha256"
    if not note.exists() or not note.stat().st_size:
        note.write_text(file_digest(path))
    return note.read_text()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
