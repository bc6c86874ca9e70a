"""Digests of settings and of code, from which a job's folder is named."""

import ast
import json
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from facesr.methods.plugins import INCLUDED
from facesr.settings import Settings

PACKAGE = Path(__file__).parents[1]


def digest(*values: Any) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def file_states(settings: Settings) -> list[tuple[int, int]]:
    """Return the size and time of each file that the settings name, such as a network's weights."""
    named = [Path(value).expanduser() for _, value in settings if isinstance(value, str | Path)]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in named if path.is_file()]


@cache
def code_digest(*modules: str) -> str:
    """Digest these modules and what they import of facesr's and the user's, less comments."""
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in found:
            found[module], imports = _read(module)
            pending += imports
    return digest({module: code for module, code in found.items() if code})


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """Return a digest of the module's own code, and the names that it imports."""
    if not (path := _locate(module)):  # A library, or a function or class.
        return "", []
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    tree, imports = ast.parse(path.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            imports += [source, *(f"{source}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    # Our packages hold only a catalogue, and a new entry must not outdate the others' results.
    catalogue = path.stem == "__init__" and path.is_relative_to(PACKAGE)
    return "" if catalogue else digest(ast.unparse(tree)), imports


def _locate(module: str) -> Path | None:
    parts = module.split(".")
    for root, top in [(PACKAGE.parent, "facesr"), *INCLUDED.values()]:
        stem = root.joinpath(*parts)
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if top in ("", parts[0]) and path.is_file():
                return path
    return None
