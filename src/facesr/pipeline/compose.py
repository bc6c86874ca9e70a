"""Hydra composes the configuration files; the user's overrides go on top."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import hydra
import yaml
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from facesr.errors import InputError, unknown
from facesr.methods.plugins import include
from facesr.pipeline.conditions import Values
from facesr.pipeline.experiment import Experiment
from facesr.settings import as_list

GROUPS = ("experiment", "dataset")
Key = tuple[str, ...]


def compose(folder: Path, overrides: Mapping[str, Any]) -> Experiment:
    """Return the experiment from the files in `folder`, and in ./config, with `overrides`.

    Their keys are nested, or joined by `.` or by `__`, since Snakemake refuses dots.
    """
    values = dict(_leaves(overrides))
    choices = {group: str(values.pop((group,))) for group in GROUPS if (group,) in values}
    tree = _compose_files(folder, choices)
    # Hydra's own grammar would reject paths such as ~/faces, and read commas as its own sweeps.
    for key, value in values.items():
        _assign(tree, ("training", "name") if key == ("training",) and value else key, value)
    added = [name for source in as_list(tree["add"] or []) for name in include(str(source))]
    experiment = Experiment(**tree | {"add": added})
    _refuse_idle_overrides(experiment, list(values))
    return experiment


def overridden(overrides: Mapping[str, Any], *section: str) -> list[str]:
    """Return the keys that the user sets in a section, such as ("method", "lmcss")."""
    return [key[-1] for key, _ in _leaves(overrides) if key[:-1] == section]


def _leaves(tree: Mapping[str, Any], above: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in tree.items():
        key = (*above, *str(name).replace("__", ".").split("."))
        if isinstance(value, Mapping):
            yield from _leaves(value, key)
        else:
            yield key, None if value == "null" else value


def _compose_files(folder: Path, choices: dict[str, str]) -> Values:
    own = Path("config").resolve()
    folders = [folder, own] if own.is_dir() and own != folder.resolve() else [folder]
    for group, choice in choices.items():
        files = [path for place in folders for path in place.glob(f"{group}/[!_]*.yaml")]
        if choice not in (known := sorted({path.stem for path in files})):
            raise unknown(group, choice, known)
        if sum(path.stem == choice for path in files) > 1:
            raise InputError(
                f"{own / group / choice}.yaml has a built-in {group}'s name; rename it"
            )
    arguments = [f"{group}='{choice}'" for group, choice in choices.items()]
    search = json.dumps([f"file://{place}" for place in folders[1:]], ensure_ascii=False)
    try:
        with hydra.initialize_config_dir(str(folder), version_base="1.3"):
            composed = hydra.compose("config", [*arguments, f"hydra.searchpath={search}"])
        tree = cast(Values, OmegaConf.to_container(composed, resolve=True))
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"in the configuration files for {choices}: {error}") from None
    if "experiment" in tree:
        raise InputError("an experiment's file must start with the line '# @package _global_'")
    # Keys that start with an underscore only hold what other keys refer to.
    tree = {key: value for key, value in tree.items() if not key.startswith("_")}
    for item in (tree.get("report") or {}).values():
        parts = item.get("design") if isinstance(item, dict) else None
        if isinstance(parts, list) and all(isinstance(part, dict) for part in parts):
            item["design"] = {key: value for part in parts for key, value in part.items()}
    return tree | {"name": tree.get("name") or choices.get("experiment", "quickstart")}


def _assign(tree: Values, key: Key, value: Any) -> None:
    for name in key[:-1]:
        if tree.get(name) is None:
            tree[name] = {}
        tree = tree[name]
        if not isinstance(tree, dict):
            raise InputError(f"{'.'.join(key)}: {name} has no settings of its own")
    tree[key[-1]] = value


def _refuse_idle_overrides(experiment: Experiment, keys: list[Key]) -> None:
    """Refuse settings for a method or recogniser that nothing runs: they would change nothing."""
    designs = [experiment.design(), *map(experiment.design, experiment.items.values())]
    for kind in ("method", "recogniser"):
        used = dict.fromkeys(name for design in designs for name in getattr(design, f"{kind}s"))
        for key in keys:
            if key[0] == kind and len(key) > 1 and key[1] not in used:
                raise InputError(
                    f"{'.'.join(key)}: '{key[1]}' is not among this run's {kind}s. "
                    f"Choices: {', '.join(used)}; or add it with {kind}s=..."
                )
