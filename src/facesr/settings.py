"""Validated, frozen settings: one base for methods, datasets and the configuration itself."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Generic, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from facesr.errors import InputError, about, unknown

T = TypeVar("T")
S = TypeVar("S", bound="Settings")
NUMBERS = int, float, int | None, float | None
PATHS = Path, Path | None


class Settings(BaseModel):
    """Fields are settings. Text such as "50" is converted; anything unusable is an `InputError`."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, defer_build=True, protected_namespaces=()
    )

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(_describe(error.errors()[0])) from None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, values: Any) -> Any:
        fields = cls.model_fields
        for key, value in values.items() if isinstance(values, dict) else ():
            if key not in fields:
                raise unknown("setting", key, fields)
            if isinstance(value, bool) and fields[key].annotation in NUMBERS:
                raise InputError(f"{key}={value}: should be a number")
        return values

    def plain(self) -> dict[str, Any]:
        """Return the settings as JSON data, from which the constructor rebuilds them."""
        return self.model_dump(mode="json")

    def but(self, **changes: Any) -> Self:
        """Return a copy with some settings changed, checked like any other."""
        return type(self)(**self.plain() | changes)


def _from_text(text: Any, annotation: Any) -> Any:
    """Do for typed text, alone or in lists and mappings, what pydantic does not."""
    if isinstance(text, list | dict):
        inner = get_args(annotation)[-1] if get_args(annotation) else Any
        if isinstance(text, list):
            return [_from_text(item, inner) for item in text]
        return {key: _from_text(item, inner) for key, item in text.items()}
    if not isinstance(text, str):
        return text
    if annotation in PATHS:  # A shell leaves the ~ in key=~/file alone.
        return os.path.expanduser(text)  # noqa: PTH111
    with suppress(ValueError):
        # Where text would do too, or a choice is listed, a number is one if nothing is lost by it.
        number, options = json.loads(text), get_args(annotation)
        allowed = annotation is Any or type(number) in options or number in options
        if isinstance(number, int | float) and json.dumps(number) == text and allowed:
            return number
    return text


def _describe(problem: Mapping[str, Any]) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str) and part != "[key]")
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    if problem["type"] == "missing":
        return f"{key} is required"
    return f"{key}={problem['input']}: {problem['msg'].removeprefix('Input ')}"


def as_list(value: Any) -> list[Any]:
    """Read a list, a single value, or values between commas, as a list.

    The name of a file that exists is a single value, even with commas in it.
    """
    if isinstance(value, str) and not os.path.exists(os.path.expanduser(value)):  # noqa: PTH110, PTH111
        inside = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        return [item.strip() for item in inside.split(",") if item.strip()]
    return list(value) if isinstance(value, list | tuple) else [value]


_listed = BeforeValidator(lambda value: [] if value is None else as_list(value))
Several = Annotated[list[T], _listed]
OneOrMore = Annotated[list[T], Field(min_length=1), _listed]


class Catalogue(Mapping[str, type[S]], Generic[S]):
    """Names for classes of settings, each imported only when it is asked for.

    A job thereby loads, and depends on, no code but that of the entry which it uses.
    """

    def __init__(self, kind: str, package: str, **entries: str) -> None:
        self.kind, self._package, self._entries = kind, package, entries
        self.added: dict[str, type[S]] = {}

    def __getitem__(self, name: str) -> type[S]:
        if name in self.added:
            return self.added[name]
        module, _, attribute = self._entries[name].rpartition(".")
        return getattr(import_module(f"{self._package}.{module}"), attribute)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries | self.added)

    def __contains__(self, name: object) -> bool:
        return name in self._entries or name in self.added

    def __len__(self) -> int:
        return len(self._entries | self.added)

    def __repr__(self) -> str:
        return repr(list(self))

    def add(self, name: str, entry: type[S]) -> None:
        """Give a name to a class from outside facesr."""
        if name in self._entries:
            raise InputError(f"'{name}' is the name of a built-in {self.kind}; rename the class")
        self.added[name] = entry

    def named(self, name: str) -> type[S]:
        """Return the class, or refuse a name from a user with a list of the choices."""
        if not isinstance(name, str) or name not in self:
            raise unknown(self.kind, name, self)
        return self[name]

    def create(self, name: str, /, **settings: Any) -> S:
        entry = self.named(name)
        with about(f"{self.kind} {name}"):
            kinds = {key: field.annotation for key, field in entry.model_fields.items()}
            return entry(**{k: _from_text(value, kinds.get(k)) for k, value in settings.items()})
