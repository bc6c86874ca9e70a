"""Hydra composes the configuration files; the user's overrides go on top."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import hydra
import yaml
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from facesr.errors import InputError, unknown
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design, Experiment
from facesr.pipeline.configuration.own_files import HEADER, copy_for_hydra
from facesr.plugins import include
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
    experiment = Experiment(**tree | {"add": added, "outputs": tree["outputs"] or {}})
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
    built_in, own = _files(folder), _files(Path("config"))
    own = {} if Path("config").resolve() == folder.resolve() else own
    for group, choice in choices.items():
        known = sorted(name for its, name in built_in | own if its == group and name[0] != "_")
        if choice not in known:
            raise unknown(group, choice, known)
        if (group, choice) in built_in and (group, choice) in own:
            raise InputError(f"{own[group, choice]} has a built-in {group}'s name; rename it")
    arguments = [f"{group}='{choice}'" for group, choice in choices.items()]
    with TemporaryDirectory() as copies:
        for (group, name), path in own.items():
            try:
                copy_for_hydra(path, Path(copies, group, f"{name}.yaml"), group == "experiment")
            except InputError:
                # A broken file must not stop the experiments that do not use it.
                if name == choices.get(group) or name.startswith("_"):
                    raise
        search = json.dumps([f"file://{copies}"], ensure_ascii=False)
        try:
            with hydra.initialize_config_dir(str(folder), version_base="1.3"):
                composed = hydra.compose("config", [*arguments, f"hydra.searchpath={search}"])
            tree = cast(Values, OmegaConf.to_container(composed, resolve=True))
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeError) as error:
            cause = str(error).replace(copies, "config")
            raise InputError(f"in the configuration files for {choices}: {cause}") from None
    if "experiment" in tree:
        raise InputError(f"an experiment's file in {folder} must start with the line '{HEADER}'")
    # Keys that start with an underscore only hold what other keys refer to.
    tree = {key: value for key, value in tree.items() if not key.startswith("_")}
    for item in tree["report"].values() if isinstance(tree["report"], dict) else ():
        parts = item.get("design") if isinstance(item, dict) else None
        if isinstance(parts, list) and all(isinstance(part, dict) for part in parts):
            item["design"] = {key: value for part in parts for key, value in part.items()}
    return tree | {"name": tree.get("name") or choices.get("experiment", "quickstart")}


def _files(folder: Path) -> dict[tuple[str, str], Path]:
    """Return the configuration files by group and name."""
    paths = (path for group in GROUPS for path in sorted(folder.glob(f"{group}/[!.]*")))
    return {(p.parent.name, p.stem): p for p in paths if p.suffix.lower() in (".yaml", ".yml")}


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
            if key[0] == kind and len(key) == 3:
                _refuse_overruled(experiment, designs, *key)


def _refuse_overruled(experiment: Experiment, designs: list[Design], *key: str) -> None:
    kind, name, setting = key
    asked = getattr(experiment, kind)[name][setting]
    running = (design for design in designs if name in getattr(design, f"{kind}s"))
    if all(getattr(design, kind).get(name, {}).get(setting) != asked for design in running):
        raise InputError(
            f"{'.'.join(key)}: every item that runs {name} has its own value; "
            f"set report.<item>.design.{'.'.join(key)}"
        )
