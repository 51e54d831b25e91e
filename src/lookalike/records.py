"""Results as plain data, for JSON."""

import dataclasses
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import PurePath
from typing import Any


class Record:
    """The base of every result that is a dataclass of plain values."""

    def as_dict(self) -> dict[str, Any]:
        """The fields as JSON takes them, and as `--json` and the HTTP API give them."""
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        return {field.name: _plain(getattr(self, field.name)) for field in fields}


def _plain(value: object) -> object:
    if isinstance(value, Record):
        return value.as_dict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, PurePath) else value


def deferred() -> Any:
    """Declare a dataclass field that may be given a function, to call when it is first read."""
    return _Deferred()


class _Deferred:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            raise AttributeError(self._name)  # This tells `dataclass` that there is no default.
        if callable(value := vars(instance)[self._name]):
            value = vars(instance)[self._name] = value()
        return value

    def __set__(self, instance: object, value: object | Callable[[], object]) -> None:
        vars(instance)[self._name] = value
