"""How a collection's pictures are described: what the user named, else what its folders keep."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lookalike.arguments import FilePath, check_type, listed
from lookalike.cores import usable_cores
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import CLASSIC, PROFILES, resolve
from lookalike.encoders.encoder import Encoder
from lookalike.encoders.table import DEFAULT_MODEL, MODELS, load_encoder
from lookalike.errors import InputError, ModelError
from lookalike.indexing.describing import Recipe
from lookalike.store.folders import Scope

DEFAULT_PROFILE = "best"
"""The profile of new folders."""

_MOST_QUERY_THREADS = 4
"""A query is one picture, so it may use the cores that indexing gives to many."""


@dataclass(frozen=True)
class Setup:
    """The profile, encoder and descriptors of a collection. The encoder is found on first use.

    Attributes:
        profile: A name in `PROFILES`.
        model: A known name, a folder or a user's encoder; None if the profile has none.
        device: An ONNX Runtime provider, or None for the default.
        own: The user's descriptors.
        own_base: The families or descriptors that the user wants the graph built on.
        names_profile, names_model: Whether the user named them, so that folders are to keep them.
    """

    profile: str
    model: str | Encoder | None
    device: str | None = None
    own: tuple[Descriptor, ...] = ()
    own_base: tuple[str, ...] = ()
    names_profile: bool = False
    names_model: bool = False

    @cached_property
    def recipe(self) -> Recipe:
        """What is computed for each picture, by many threads at once."""
        return Recipe.of(self.profile, self._encoder(threads=1), self.own)

    @cached_property
    def query_recipe(self) -> Recipe:
        """The same, for the few pictures of a query."""
        threads = min(_MOST_QUERY_THREADS, usable_cores())
        return Recipe.of(self.profile, self._encoder(threads), self.own)

    @cached_property
    def descriptors(self) -> dict[str, Descriptor]:
        """The profile's and the user's, by name."""
        return {descriptor.name: descriptor for descriptor in self.recipe.descriptors}

    @cached_property
    def base(self) -> tuple[str, ...]:
        """The descriptors that the neighbour graph is built on."""
        return tuple(resolve(self.own_base or PROFILES[self.profile].base, self.descriptors))

    @property
    def model_id(self) -> str | None:
        """The name by which a folder remembers the encoder."""
        return self.recipe.encoder.id if self.recipe.encoder else None

    def is_kept_by(self, scope: Scope) -> bool:
        """Whether this is the profile and the model that a folder keeps."""
        return self.profile == scope.profile and self.model_id in (None, scope.model)

    def _encoder(self, threads: int) -> Encoder | None:
        if not isinstance(self.model, str):
            return self.model
        if not self.names_model and self.model not in MODELS and not os.path.isdir(self.model):
            raise ModelError(
                f"the folder is indexed with the encoder '{self.model}', which is not at hand; "
                f"give it as the model, or name another, such as --model {DEFAULT_MODEL}"
            )
        return load_encoder(self.model, self.profile, self.device, threads)


def choose_setup(
    scopes: Sequence[Scope],
    profile: str | None,
    model: FilePath | Encoder | None,
    device: str | None,
    descriptors: Sequence[Descriptor],
    base: str | Sequence[str],
) -> Setup:
    """Check the arguments of `Collection`, and fill in the rest from the first folder that says.

    Args:
        scopes: The folders that are indexed already, in the order that the user named them.
        profile, model, device, descriptors, base: See `Collection`.

    Raises:
        InputError: If an argument is wrong.
    """
    check_type("profile", profile, str | None, "a name")
    check_type("device", device, str | None, "a name")
    check_type("model", model, str | os.PathLike | Encoder | None, "a name, folder or Encoder")
    own = tuple(listed("descriptors", descriptors, Descriptor, "Descriptor objects"))
    chosen = profile or next((scope.profile for scope in scopes), DEFAULT_PROFILE)
    if chosen not in PROFILES:
        raise InputError(f"no profile '{chosen}'; choose from {', '.join(PROFILES)}")
    asks_for_encoder = isinstance(model, Encoder) or model in MODELS
    if asks_for_encoder and not profile and not PROFILES[chosen].has_encoder:
        chosen = DEFAULT_PROFILE
    named = model or os.environ.get("LOOKALIKE_MODEL")
    source: str | Encoder | None = None
    if PROFILES[chosen].has_encoder:
        wanted = named or next((scope.model for scope in scopes if scope.model), DEFAULT_MODEL)
        source = wanted if isinstance(wanted, Encoder) else os.fspath(wanted)
    names = [descriptor.name for descriptor in (*CLASSIC, *own)] + ["meaning"] * bool(source)
    if len(set(names)) < len(names):
        raise InputError("each descriptor needs a name of its own")
    own_base = tuple(listed("base", base, str, "names of descriptors"))
    return Setup(chosen, source, device, own, own_base, bool(profile), bool(named and source))
