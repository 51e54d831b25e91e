"""Every known model, and the encoder that a name or a folder stands for."""

import os
from dataclasses import replace
from pathlib import Path

from lookalike.encoders.encoder import Calibration, Encoder
from lookalike.encoders.siglip import Siglip
from lookalike.encoders.weights import TOKENISERS, WEIGHTS, Weights, digest_in
from lookalike.errors import InputError, ModelError

SIGLIP = Weights(
    "google/siglip-base-patch16-224",
    digest="2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    generation=1,
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    size="813 MB",
)
SIGLIP_2 = Weights(
    "google/siglip2-base-patch16-224",
    digest="612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    generation=2,
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    size="1.5 GB",
)
MODELS = {weights.name: weights for weights in (SIGLIP, SIGLIP_2)}
"""The models that can be named, and are downloaded on first use."""

DEFAULT_MODEL = SIGLIP_2.name
"""The model of new folders."""

SCHEDULES = {
    (1, "best"): (196, 196, 196, 176, 150, 130, 130, 110, 110, 110, 110, 72),
    (1, "fast"): (144, 108, 86, 66, 66, 50, 50, 50, 38, 38, 38, 18),
    (2, "best"): (196, 196, 196, 196, 150, 124, 124, 124, 100, 90, 90, 72),
    (2, "fast"): (150, 130, 100, 70, 50, 44, 44, 44, 30, 30, 30, 24),
}
"""By generation and profile: how many of 196 tokens are left after each of 12 layers."""

PARTS = {"best": 32, "fast": 16}
"""How many parts SigLIP 2 gives of each picture."""

CALIBRATIONS = {
    (SIGLIP.name, "best"): Calibration(unrelated=0.53, words=0.09),
    (SIGLIP.name, "fast"): Calibration(unrelated=0.54, words=0.086),
    (SIGLIP_2.name, "best"): Calibration(unrelated=0.55, words=0.126),
    (SIGLIP_2.name, "fast"): Calibration(unrelated=0.58, words=0.122),
}
"""By model and profile. `benchmarks/fit.py` measures them."""


def load_encoder(
    model: str | os.PathLike[str], profile: str, device: str | None = None, threads: int = 1
) -> Encoder:
    """The built-in encoder for a model. Nothing is fetched or loaded until a vector is wanted.

    Args:
        model: A name in `MODELS`, or a folder with a SigLIP model's files.
        profile: `best` or `fast`.
        device: An ONNX Runtime provider. By default `LOOKALIKE_DEVICE`, else `cpu`.
        threads: How many share the work of one call.

    Returns:
        An encoder that can be pickled. Its id is the published name if the weights are a known
        model's, else the folder's path; either gives the same encoder again.

    Raises:
        ModelError: If `model` is neither a known name nor a folder with weights.
        InputError: If the profile has no encoder.
    """
    weights = find_weights(model)
    if (schedule := SCHEDULES.get((weights.generation, profile))) is None:
        raise InputError(f"the profile '{profile}' has no encoder; choose best or fast")
    parts = PARTS[profile] if weights == SIGLIP_2 else 0
    siglip = Siglip(weights, schedule, device, threads, parts)
    return Encoder(
        weights.name,
        siglip.version,
        siglip.embed_pictures,
        siglip.embed_words,
        siglip.prepare,
        siglip.embed_parts if parts else None,
        CALIBRATIONS.get((weights.name, profile)),
        siglip.squeeze,
    )


def find_weights(model: str | os.PathLike[str]) -> Weights:
    """The weights that a known name or a folder stands for.

    Raises:
        ModelError: If `model` is neither.
    """
    if known := MODELS.get(Path(model).as_posix()):
        return known
    folder = Path(model).expanduser().resolve()
    if not folder.is_dir():
        raise ModelError(f"no model '{model}'; name a folder, or one of: {', '.join(MODELS)}")
    if not (folder / WEIGHTS).is_file():
        raise ModelError(f"{folder} has no {WEIGHTS}; it should hold the model's files")
    digest = digest_in(folder)
    for known in MODELS.values():
        if known.digest == digest:
            copy = replace(known, folder=folder)
            copy.remember_copy()
            return copy
    generation = 2 if (folder / TOKENISERS[2]).is_file() else 1
    return Weights(str(folder), digest, generation, folder=folder)
