"""Work on files on a Dask cluster. Files travel as bytes, so workers need no shared disk."""

import dataclasses
import os
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from lookalike.descriptors.descriptor import Descriptor
from lookalike.encoders.encoder import Encoder
from lookalike.encoders.table import load_encoder
from lookalike.errors import InputError, LookalikeError
from lookalike.indexing.describing import Recipe
from lookalike.pictures.limits import Budget
from lookalike.store.description import FACTS

_BYTES_IN_FLIGHT = 512 * 1024**2
_WAIT_SECONDS = 30


class ClusterWorkers:
    """The workers of a Dask scheduler. A file too large to travel is done on this machine.

    Args:
        address: The scheduler's.
        profile, model, own: What the workers make their recipe from.
        recipe: What must come of that.

    Raises:
        LookalikeError: If no worker answers.
    """

    def __init__(
        self,
        address: str,
        profile: str,
        model: str | Encoder | None,
        own: tuple[Descriptor, ...],
        recipe: Recipe,
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                'a cluster needs an extra: run `pip install ".[cluster]"` in the source folder'
            ) from None
        self._recipe, self._job = recipe, _Job(profile, model, own, recipe.fingerprints | {FACTS})
        self._budget = Budget(_BYTES_IN_FLIGHT)
        self._killed = distributed.KilledWorker
        try:
            self._client: Any = distributed.Client(address, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise LookalikeError(f"no workers answer at {address} ({error})") from error
        # Twice the threads, so that a worker's next files travel while it describes these.
        self.capacity = 2 * sum(self._client.nthreads().values())

    def prepare(self, announce: Callable[[], None]) -> None:
        """Each worker loads the model by itself."""

    def run[T](self, work: Callable[..., T], paths: Sequence[str], *arguments: object) -> T:
        """See `Workers`."""
        size = sum(map(os.path.getsize, paths))
        if size > _BYTES_IN_FLIGHT:
            return work(paths, self._recipe, *arguments)
        with self._budget.hold(size):
            files = [(Path(path).suffix, Path(path).read_bytes()) for path in paths]
            # Dask would search plain arguments for tasks of its own, and rebuild them.
            job = partial(self._job, work, arguments)
            try:
                result: T = self._client.submit(job, files, pure=False).result()
            except self._killed:
                raise OSError(0, "every worker that tried it died") from None
        return result

    def close(self) -> None:
        """Disconnect."""
        self._client.close()


@dataclasses.dataclass(frozen=True)
class _Job:
    """Runs on a worker, with the worker's own code and model, and refuses if those differ."""

    profile: str
    model: str | Encoder | None
    own: tuple[Descriptor, ...]
    fingerprints: frozenset[str]

    def __call__[T](
        self,
        work: Callable[..., T],
        arguments: Sequence[object],
        files: Sequence[tuple[str, bytes]],
    ) -> T:
        recipe = self._recipe()
        with tempfile.TemporaryDirectory(prefix="lookalike-") as folder:
            paths = [Path(folder, f"{number}{suffix}") for number, (suffix, _) in enumerate(files)]
            for path, (_, data) in zip(paths, files, strict=True):
                path.write_bytes(data)
            return work(list(map(str, paths)), recipe, *arguments)

    def _recipe(self) -> Recipe:
        encoder = self.model
        if isinstance(encoder, str):
            encoder = load_encoder(os.environ.get("LOOKALIKE_MODEL") or encoder, self.profile)
        recipe = Recipe.of(self.profile, encoder, self.own)
        if differing := (recipe.fingerprints | {FACTS}) ^ self.fingerprints:
            names = ", ".join(sorted({text.split(":")[0].lstrip("+") for text in differing}))
            raise LookalikeError(
                f"a worker has other versions of: {names}. Install the same Lookalike and model "
                "on every machine"
            )
        return recipe
