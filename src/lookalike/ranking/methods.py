"""Rankers by name, and their options from text."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from lookalike.arguments import check_type
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import resolve
from lookalike.errors import InputError
from lookalike.ranking.auto import Auto
from lookalike.ranking.concat import Concat, Selected
from lookalike.ranking.fusion import Fusion
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.rules import RULES
from lookalike.ranking.two_stage import Som, TwoStage

By = str | Sequence[str] | Mapping[str, float]

METHODS: dict[str, Callable[[], Ranker]] = {
    "auto": Auto,
    "two-stage": TwoStage,
    "som": Som,
    "concat": Concat,
    "selected": Selected,
    **{rule: partial(Fusion, rule) for rule in RULES},
}


def make_ranker(
    method: str | Ranker,
    descriptors: Mapping[str, Descriptor],
    by: By | None = None,
    options: Mapping[str, object] | None = None,
) -> Ranker:
    """A family's or descriptor's name also serves as a method: `auto` by that alone."""
    ranker = _named(method, descriptors) if isinstance(method, str) else method
    if not isinstance(ranker, Ranker):
        raise InputError("a method is a name, or an object with a `rank` method")
    check_type("options", options, Mapping | None, "a mapping from names to values")
    changes = {**(options or {}), **({"by": by} if by else {})}
    known = option_types(ranker)
    for name, value in changes.items():
        if name not in known:
            raise InputError(f"this method has no option '{name}'; it has: {', '.join(known)}")
        changes[name] = _parse_by(value) if name == "by" else _validated(name, value, known[name])
    return dataclasses.replace(ranker, **changes) if changes else ranker  # type: ignore[type-var]


def option_types(ranker: object) -> dict[str, Any]:
    """The type of each option that a ranker takes from `--set`, by name."""
    fields = dataclasses.fields(ranker) if dataclasses.is_dataclass(ranker) else ()
    return {field.name: field.type for field in fields if field.name not in ("rule", "rankers")}


def _named(method: str, descriptors: Mapping[str, Descriptor]) -> Ranker:
    if method.lower() in METHODS:
        return METHODS[method.lower()]()
    try:
        resolve([method], descriptors)
    except InputError:
        known = ", ".join([*METHODS, *descriptors])
        raise InputError(f"no method '{method}'; choose from {known}") from None
    return Auto(by=(method,))


def _parse_by(by: object) -> Sequence[str] | Mapping[str, float]:
    """Each item is `name` or `name=weight`; a string may hold several, separated by commas."""
    if isinstance(by, Mapping):
        return by
    listed = by if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    items = [part.partition("=") for item in listed for part in str(item).split(",")]
    if not any(equals for _, equals, _ in items):
        return tuple(name for name, _, _ in items)
    return {name: _validated(f"the weight of {name}", w or 1, float) for name, _, w in items}


def _validated(name: str, value: object, kind: Any) -> Any:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(
            f"{name} cannot be '{value}': {error.errors()[0]['msg'].lower()}"
        ) from None
