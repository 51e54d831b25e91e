"""Describe pictures on a Dask cluster. Files travel as bytes, so workers need no shared disk."""

import dataclasses
import os
from collections.abc import Collection
from typing import Any

from lookalike.descriptors.descriptor import Descriptor
from lookalike.encoders.encoder import Encoder
from lookalike.encoders.table import load_encoder
from lookalike.errors import InputError, LookalikeError
from lookalike.indexing.describing import Recipe
from lookalike.pictures.decode import open_file
from lookalike.pictures.limits import Budget
from lookalike.store.results import Description

_BYTES_IN_FLIGHT = 512 * 1024**2
_WAIT_SECONDS = 30


class ClusterWorkers:
    def __init__(
        self,
        address: str,
        profile: str,
        model: str | Encoder | None,
        own: tuple[Descriptor, ...],
        fingerprints: frozenset[str],
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                'a cluster needs an extra: run `pip install ".[cluster]"` in the source folder'
            ) from None
        self._job = _Job(profile, model, own, fingerprints)
        self._budget = Budget(_BYTES_IN_FLIGHT)
        self._killed = distributed.KilledWorker
        try:
            self._client: Any = distributed.Client(address, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise LookalikeError(f"no workers answer at {address} ({error})") from error
        # Twice the threads, so that a worker's next file travels while it describes this one.
        self.capacity = 2 * sum(self._client.nthreads().values())

    def describe(self, path: str, hash: bytes, wanted: Collection[str]) -> Description:
        with open_file(path) as stream, self._budget.hold(os.fstat(stream.fileno()).st_size):
            name = f"picture{os.path.splitext(path)[1]}"
            future = self._client.submit(self._job, stream.read(), name, list(wanted), pure=False)
            try:
                description: Description = future.result()
            except self._killed:
                raise OSError(0, "every worker that tried it died") from None
        return description

    def close(self) -> None:
        self._client.close()


@dataclasses.dataclass(frozen=True)
class _Job:
    """Runs on a worker, with the worker's own code and model, and refuses if those differ."""

    profile: str
    model: str | Encoder | None
    own: tuple[Descriptor, ...]
    fingerprints: frozenset[str]

    def __call__(self, data: bytes, name: str, wanted: list[str]) -> Description:
        encoder = self.model
        if isinstance(encoder, str):
            encoder = load_encoder(os.environ.get("LOOKALIKE_MODEL") or encoder, self.profile)
        recipe = Recipe.of(self.profile, encoder, self.own)
        if differing := recipe.fingerprints ^ self.fingerprints:
            names = ", ".join(sorted({text.split(":")[0].lstrip("+") for text in differing}))
            raise LookalikeError(
                f"a worker has other versions of: {names}. Install the same Lookalike and model "
                "on every machine"
            )
        return recipe.describe_bytes(data, name, wanted)
