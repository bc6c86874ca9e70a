"""The user's overrides, as they were typed."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import yaml

from facesr.errors import about
from facesr.pipeline.configuration.experiment import Experiment
from facesr.pipeline.configuration.limits import refuse_large_tree, refuse_large_yaml

Key = tuple[str, ...]


def as_typed(config: Mapping[str, Any], arguments: Sequence[str]) -> dict[str, Any]:
    """Return the overrides in Snakemake's `config`, with those from `--config` as text.

    Snakemake guesses each value's type, and so reads 1.10 as 1.1 and `a #2` as `a`. Here the
    setting decides. `arguments` are the raw key=value pairs; `facesr run` gives its own as a JSON
    list under the key `typed`. If `config` has a section `facesr`, the rest is another workflow's.
    """
    pairs = dict(argument.split("=", 1) for argument in arguments)
    texts = {key: _unquoted(text) for key, text in pairs.items()}
    texts |= dict(pair.split("=", 1) for pair in json.loads(texts.pop("typed", "[]")))
    overrides = {key: value for key, value in config.items() if key != "typed"}
    if "facesr" in config:
        overrides, ours = dict(config["facesr"] or {}), {"experiment", *Experiment.model_fields}
        texts = {key: text for key, text in texts.items() if _split(key)[0] in ours}
    for key, text in texts.items():
        with about(key):
            earlier, value = overrides.pop(key, None), _value(text)
        both = isinstance(earlier, Mapping) and isinstance(value, Mapping)
        overrides[key] = {**earlier, **value} if both else value
    return overrides


def by_key(overrides: Mapping[str, Any]) -> dict[Key, Any]:
    """Return each value under its whole key. Keys are nested, or joined by `.` or by `__`."""
    with about("the overrides"):
        refuse_large_tree(dict(overrides))
    return dict(_leaves(overrides, ()))


def _leaves(tree: Mapping[str, Any], above: Key) -> Iterator[tuple[Key, Any]]:
    for name, value in tree.items():
        key = (*above, *_split(str(name)))
        if isinstance(value, Mapping):
            yield from _leaves(value, key)
        else:
            yield key, None if value == "null" else value


def _split(key: str) -> list[str]:
    return key.replace("__", ".").split(".")


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


def _value(text: str) -> Any:
    """Only what is in brackets or braces, and is no file's name, is YAML. Its values stay text."""
    if text.startswith(("[", "{")) and not os.path.exists(text):  # noqa: PTH110 (It may be long.)
        with suppress(yaml.YAMLError):
            refuse_large_yaml(text)
            return yaml.load(text, yaml.BaseLoader)
    return text or None
