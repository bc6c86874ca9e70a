"""The user's own configuration files, as editors save them, made fit for Hydra."""

import re
from pathlib import Path

import yaml

from facesr.datasets.tables import read_text
from facesr.errors import InputError

HEADER = "# @package _global_"
TEXT = "tag:yaml.org,2002:str"
# What YAML would read as something else than was meant.
AMBIGUOUS = {
    r"0\d+": "write a number without its leading zeros, and put text in quotes",
    r"\d+,\d+": "write a fraction with a point, and a sweep in brackets",
}


def copy_for_hydra(source: Path, target: Path, is_experiment: bool) -> None:
    """Hydra reads only plain UTF-8, and finds an experiment's header only at the very start."""
    text = read_text(source)
    try:
        tree = yaml.compose(text)
    except yaml.YAMLError as error:
        raise InputError(f"{source}: {error}".replace('in "<unicode string>", ', "")) from None
    if not isinstance(tree, yaml.MappingNode):
        raise InputError(f"{source}: should have lines like 'key: value'")
    _refuse_ambiguity(tree, source, set())
    target.parent.mkdir(exist_ok=True)
    target.write_text(f"{HEADER}\n" * is_experiment + text, encoding="utf-8")


def _refuse_ambiguity(node: yaml.Node, source: Path, seen: set[int], is_name: bool = False) -> None:
    if id(node) in seen:  # An alias.
        return
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            _refuse_ambiguity(key, source, seen, is_name=key.value != "<<")
            _refuse_ambiguity(value, source, seen, key.value in ("name", "path", "title", "data"))
    elif isinstance(node, yaml.SequenceNode):
        for value in node.value:
            _refuse_ambiguity(value, source, seen)
    elif not getattr(node, "style", None):
        advice = [remedy for form, remedy in AMBIGUOUS.items() if re.fullmatch(form, node.value)]
        if is_name and node.tag != TEXT and node.value not in ("", "null"):
            advice = ["put it in quotes"]
        if advice:
            where = f"{source}, line {node.start_mark.line + 1}"
            raise InputError(f"{where}: {node.value} is ambiguous; {advice[0]}")
