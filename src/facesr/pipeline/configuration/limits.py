"""Refusing a configuration that is too large or deep, before anything multiplies it out.

A few lines of aliases, or of `${...}` references, can stand for billions of values.
"""

import re
from typing import Any

import yaml

from facesr.errors import InputError

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# The largest experiment of ours has 10 kB and 1,500 values, nested 8 deep.
MOST_BYTES, MOST_VALUES, DEEPEST = 500_000, 30_000, 30
CHARACTERS_A_VALUE = 100


def refuse_large_yaml(text: str) -> None:
    """Count the values and the depth that the text has once its aliases are expanded."""
    values, anchors = 0, dict[str | None, tuple[int, int]]()
    open_nodes: list[list[Any]] = []  # Each one's anchor, values before it, and depth within it.
    for event in yaml.parse(text, LOADER):
        size = depth = 0
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([event.anchor, values, 0])
            anchors[event.anchor], size = (MOST_VALUES, 0), 1  # An alias inside it never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, inner = open_nodes.pop()
            anchors[anchor] = values - before, (depth := inner + 1)
        elif isinstance(event, yaml.AliasEvent):
            size, depth = anchors.get(event.anchor, (1, 0))
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = (size := _weight(event.value)), 0
        if open_nodes:
            open_nodes[-1][2] = max(open_nodes[-1][2], depth)
        _check(values := values + size, len(open_nodes) + depth)


def refuse_large_tree(tree: dict[str, Any]) -> None:
    """The same for loaded data, once its `${...}` references are expanded."""
    values, pending = 0, [(tree, tuple[str, ...](), tuple[tuple[str, ...], ...]())]
    node: Any
    while pending:
        node, path, way = pending.pop()
        _check(values := values + _weight(node), len(way))
        way = (*way, path)
        children = _children(node)
        pending += [(child, (*path, key), way) for key, child in children.items()]
        for reference in (
            re.findall(r"(?<!\\)\$\{\s*([\w.\[\]-]+)", node) if isinstance(node, str) else ()
        ):
            # Each leading dot goes up one level. OmegaConf reports a circle better than this would.
            up = len(reference) - len(reference.lstrip("."))
            target = (*(path[:-up] if up else ()), *re.findall(r"[\w-]+", reference))
            if target not in way:
                pending.append((_select(tree, target), target, way))


def _select(node: Any, path: tuple[str, ...]) -> Any:
    """Return what lies at the path, or the reference that the path leads through."""
    for key in path:
        node = node if isinstance(node, str) else _children(node).get(key)
    return node


def _children(node: Any) -> dict[str, Any]:
    pairs = (
        node.items()
        if isinstance(node, dict)
        else enumerate(node)
        if isinstance(node, list)
        else ()
    )
    return {str(key): child for key, child in pairs}


def _weight(value: Any) -> int:
    return 1 + (len(value) // CHARACTERS_A_VALUE if isinstance(value, str) else 0)


def _check(values: int, depth: int) -> None:
    if values > MOST_VALUES:
        raise InputError(
            f"over the limit of {MOST_VALUES:,} values, with aliases and references expanded"
        )
    if depth > DEEPEST:
        raise InputError(f"nested deeper than the limit, {DEEPEST} levels")
