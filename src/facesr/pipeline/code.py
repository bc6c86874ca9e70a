"""The code that a job runs, facesr's and the user's, as a digest that ignores comments."""

import ast
import json
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path

from facesr.pipeline.fingerprint import digest
from facesr.storage import cache_folder, write_text

PACKAGE = Path(__file__).parents[1]
# What a module's digest depends on, besides the module.
READER = sys.version.encode() + Path(__file__).read_bytes()

# Each folder that code is imported from, with how the names of its modules start.
Roots = tuple[tuple[str, str], ...]


@cache
def code_digest(modules: tuple[str, ...], roots: Roots = ()) -> str:
    """Digest these modules, and what they import from facesr and from the user's `roots`."""
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in found:
            found[module], imports = _read(module, roots)
            pending += imports
    return digest({module: code for module, code in found.items() if code})


@cache
def _read(module: str, roots: Roots) -> tuple[str, list[str]]:
    """Return a digest of the module's own code, and the names that it imports."""
    if not (path := _locate(module, roots)):  # A library, or a function or class.
        return "", []
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    code, imports = _remembered(path.read_bytes(), package)
    # Our packages hold only a catalogue, and a new entry must not outdate the others' results.
    return "" if path.stem == "__init__" and path.is_relative_to(PACKAGE) else code, imports


def _remembered(source: bytes, package: str) -> tuple[str, list[str]]:
    """Parsing would take a third of the time of planning, so each text is parsed only once."""
    file = cache_folder() / "code" / sha256(READER + package.encode() + source).hexdigest()[:24]
    with suppress(OSError, ValueError):
        return tuple(json.loads(file.read_bytes()))
    parsed = _parse(source, package)
    with suppress(OSError):
        write_text(file, json.dumps(parsed))
    return parsed


def _parse(source: bytes, package: str) -> tuple[str, list[str]]:
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            imports += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    return digest(ast.unparse(tree)), imports


def _locate(module: str, roots: Roots) -> Path | None:
    parts = module.split(".")
    for root, top in [(str(PACKAGE.parent), "facesr"), *roots]:
        if top in ("", parts[0]):
            stem = Path(root, *parts)
            for path in (stem / "__init__.py", stem.with_suffix(".py")):
                if path.is_file():
                    return path
    return None
