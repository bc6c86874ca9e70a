"""Hydra composes the configuration files; the user's overrides go on top."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import hydra
import yaml
from hydra.core.config_store import ConfigStore
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from facesr.errors import InputError, about, unknown
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design, Experiment
from facesr.pipeline.configuration.files import FolderSource, files_in
from facesr.pipeline.configuration.limits import refuse_large_tree
from facesr.pipeline.configuration.overrides import Key
from facesr.plugins import load_plugins
from facesr.settings import as_list

GROUPS = ("experiment", "dataset")
Plugins.instance().register(FolderSource)


def compose(folder: Path, overrides: dict[Key, Any]) -> Experiment:
    """Return the experiment from the files in `folder`, and in ./config, with `overrides`."""
    values = dict(overrides)
    choices = {group: str(values.pop((group,))) for group in GROUPS if (group,) in values}
    folders = list(dict.fromkeys([folder.resolve(), Path("config").resolve()]))
    name = choices.get("experiment", "quickstart")
    _check_choices(folders, choices)
    try:
        tree = _compose_files(folders, choices)
        tree["name"] = tree.get("name") or name
        # Overrides go in before references are resolved, so that those see them, and again after,
        # since one may set a part of what a reference stands for. Hydra's own grammar would reject
        # paths such as ~/faces, and read commas as its own sweeps.
        for key, value in values.items():
            with suppress(InputError):
                _assign(tree, key, _literal(value))
        with about(f"experiment {name}"):
            refuse_large_tree(tree)
        tree = cast(Values, OmegaConf.to_container(OmegaConf.create(tree), resolve=True))
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"in the configuration files of experiment {name}: {error}") from None
    _merge_listed_designs(tree)
    for key, value in values.items():
        _assign(tree, key, value)
    # Keys that start with an underscore only hold what other keys refer to.
    tree = {key: value for key, value in tree.items() if not str(key).startswith("_")}
    added = [name for source in as_list(tree["add"] or []) for name in load_plugins(str(source))]
    experiment = Experiment(**tree | {"add": added, "outputs": tree["outputs"] or {}})
    _refuse_idle_overrides(experiment, list(values))
    return experiment


def _check_choices(folders: list[Path], choices: dict[str, str]) -> None:
    for group, choice in choices.items():
        files = [files_in(folder / group) for folder in folders]
        known = sorted({name for names in files for name in names if not name.startswith("_")})
        if choice not in known:
            raise InputError(f"{unknown(group, choice, known)} Each is a file in config/{group}/.")
        if sum(choice in names for names in files) > 1:
            raise InputError(f"{files[1][choice]} has a built-in {group}'s name; rename it")


def _compose_files(folders: list[Path], choices: dict[str, str]) -> Values:
    """Return what the chosen files hold together, with their references not yet resolved."""
    # Hydra takes its search path from the first file alone, so that one is made here.
    search = [_literal(f"{FolderSource.scheme()}://{folder}") for folder in folders]
    ConfigStore.instance().store(
        "start", {"defaults": ["config", "_self_"], "hydra": {"searchpath": search}}
    )
    with hydra.initialize(config_path=None, version_base="1.3"):
        composed = hydra.compose("start", [f"{group}='{name}'" for group, name in choices.items()])
    tree = cast(Values, OmegaConf.to_container(composed))
    if choice := choices.get("dataset"):  # It replaces one that the experiment spells out.
        folder = next(each for each in folders if choice in files_in(each / "dataset"))
        file = FolderSource("facesr", f"facesr://{folder}").load_config(f"dataset/{choice}")
        chosen = cast(Values, OmegaConf.to_container(file.config))
        if "name" in chosen and chosen["name"] != _named(tree["dataset"]).get("name"):
            tree["dataset"] = chosen
    return tree


def _named(dataset: Any) -> Any:
    """A dataset may be given by its name alone."""
    is_name = isinstance(dataset, str) and "${" not in dataset
    return {"name": dataset} if is_name else dataset


def _literal(value: Any) -> Any:
    """Return the value in a form in which OmegaConf finds no reference."""
    if isinstance(value, list):
        return list(map(_literal, value))
    if isinstance(value, dict):
        return {key: _literal(item) for key, item in value.items()}
    if isinstance(value, str | Path):
        return re.sub(r"(\\*)\$\{", r"\1\1\\${", str(value))
    return value


def _merge_listed_designs(tree: Values) -> None:
    """An item's design may be a list of parts, of which later ones win."""
    for item in tree["report"].values() if isinstance(tree["report"], dict) else ():
        parts = item.get("design") if isinstance(item, dict) else None
        if isinstance(parts, list) and all(isinstance(part, dict) for part in parts):
            item["design"] = {key: value for part in parts for key, value in part.items()}


def _assign(tree: Values, key: Key, value: Any) -> None:
    key = ("training", "name") if key == ("training",) and value else key
    for name in key[:-1]:
        inner = _named(tree.get(name)) if name in ("dataset", "training") else tree.get(name)
        if not isinstance(inner, dict | None):
            raise InputError(f"{'.'.join(key)}: {name} has no settings of its own")
        tree[name] = tree = {} if inner is None else inner
    tree[key[-1]] = value


def _refuse_idle_overrides(experiment: Experiment, keys: list[Key]) -> None:
    """Refuse settings for a method or recogniser that nothing runs: they would change nothing."""
    designs = [experiment.design(), *map(experiment.design, experiment.items.values())]
    for name in (key[-1] for key in keys if key[:-1] == ("degradation",)):
        if all(name in change for design in designs for change in design.conditions):
            raise InputError(f"degradation.{name}: every condition has its own value")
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
