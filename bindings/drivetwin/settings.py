"""Python values as the dotted keys that the engine takes, and back."""

import os
from collections.abc import Mapping
from typing import Any, NoReturn, Protocol, TypeAlias, runtime_checkable

import numpy as np

from .errors import InputError

Settings: TypeAlias = Mapping[str, Any]
PathOrName: TypeAlias = str | os.PathLike[str]


@runtime_checkable
class MadeOfKeys(Protocol):
    def settings(self) -> dict[str, Any]: ...


def flatten(settings: Settings | None, prefix: str = "") -> dict[str, Any]:
    """Spread nested dicts, drives, controllers and trajectories over dotted keys."""
    if settings is None:
        return {}
    if not isinstance(settings, Mapping):
        raise InputError(f"expected a dict of keys and values, not {type(settings).__name__}")
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        key = f"{prefix}{name}"
        for inner, plain in _spread(key, value).items():
            flat.pop(inner, None)  # a later entry outranks an earlier one, so it moves to the end
            flat[inner] = plain
    return flat


def _spread(key: str, value: Any) -> dict[str, Any]:
    if value is None or isinstance(value, float | int | str | list | np.ndarray):
        return {key: value}
    if isinstance(value, Mapping):
        return flatten(value, "drive." if key == "drives" else f"{key}.")
    if isinstance(value, MadeOfKeys):
        return flatten(value.settings(), "drive.*." if key == "drives" else f"{key}.")
    if isinstance(value, os.PathLike):
        return {key: os.path.abspath(value)}  # noqa: PTH100
    return {key: value.item() if isinstance(value, np.generic) else value}


class ReadOnlyList(list[Any]):
    """The value of a list parameter. It is a copy, so an edit in place would be lost."""

    def __setitem__(self, index: object, value: object) -> NoReturn:
        raise TypeError("assign the whole parameter, not one entry; list(...) gives a copy to edit")


def from_engine(value: Any, whole_number: bool = False) -> Any:
    if isinstance(value, list):
        return ReadOnlyList(map(from_engine, value))
    return int(value) if whole_number else value
