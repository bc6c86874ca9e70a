"""Digests of code: some modules and all that they import, less comments and docstrings."""

import ast
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from facesr.provenance.digests import digest, recall, remember
from facesr.provenance.versions import holds_libraries, library_versions

# What a module's digest depends on, besides the module.
READER = sys.version.encode() + Path(__file__).read_bytes()


@cache
def code_digest(modules: tuple[str, ...]) -> str:
    """Digest these modules, the source that they import, and the versions of their libraries."""
    sources, libraries = _follow_imports(modules)
    return digest(sources, library_versions(libraries))


@cache
def source_digest(modules: tuple[str, ...]) -> str:
    """The same without the libraries, whose versions are slow to look up."""
    return digest(_follow_imports(modules)[0])


def module_digest(file: Path) -> str:
    """Return the digest of one module's own code, or "" if its file is gone."""
    with suppress(OSError):
        return _read(file.read_bytes())[0]
    return ""


@cache
def is_library(package: str) -> bool:
    """Whether a top-level name is Python's own or an installed library's, and not loose source."""
    if package in sys.stdlib_module_names or not (spec := _find(package)):
        return True
    places = [*(spec.submodule_search_locations or []), *filter(None, [spec.origin])]
    return not places or holds_libraries(Path(places[0]).parent)


@cache
def _follow_imports(modules: tuple[str, ...]) -> tuple[dict[str, str], set[str]]:
    """Return the digest of each module that is reached, and the libraries at which that stops."""
    # The packages that are asked about count as source, even where they are installed.
    asked = {"facesr", *(module.partition(".")[0] for module in modules)}
    sources, libraries, pending = dict[str, str](), set[str](), list(modules)
    while pending:
        if (package := (module := pending.pop()).partition(".")[0]) not in asked and is_library(
            package
        ):
            libraries.add(package)
        elif module not in sources:
            sources[module], imports = _code_and_imports(module)
            pending += imports
    return {module: code for module, code in sources.items() if code}, libraries


@cache
def _code_and_imports(module: str) -> tuple[str, Sequence[str]]:
    parent, ours = module.rpartition(".")[0], module.partition(".")[0] == "facesr"
    parents = [parent] if parent and not ours else []  # Importing a module runs its packages.
    spec = _find(module)
    if not (spec and spec.has_location and spec.origin):  # A function, a class or a bare folder.
        return "", parents
    code, names = _read(Path(spec.origin).read_bytes())
    is_package, imports = spec.submodule_search_locations is not None, parents
    for name in names:
        with suppress(ImportError):  # A relative import that leads nowhere.
            imports.append(resolve_name(name, module if is_package else parent))
    # Our packages hold only a catalogue, and a new entry must not outdate the others' results.
    return "" if ours and is_package else code, [] if module == "facesr" else imports


@cache
def _find(module: str) -> ModuleSpec | None:
    """Locate a module without importing it or its packages."""
    parent, _, name = module.rpartition(".")
    if not parent:
        with suppress(ValueError):  # It has been imported, and has no file.
            return find_spec(name)
    elif (package := _find(parent)) and package.submodule_search_locations:
        # By its last name, for which Python does not look the parent up among imported modules.
        spec = PathFinder.find_spec(name, list(package.submodule_search_locations))
        if spec and not spec.origin:
            folders = package.submodule_search_locations
            spec.submodule_search_locations = [str(Path(folder, name)) for folder in folders]
        return spec
    return None


def _read(source: bytes) -> tuple[str, list[str]]:
    """Parsing would take a third of the time of planning, so each text is parsed only once."""
    name = f"code/{sha256(READER + source).hexdigest()[:24]}"
    if not (parsed := recall(name)):
        remember(name, parsed := _parse(source))
    return parsed[0], parsed[1]


def _parse(source: bytes) -> tuple[str, list[str]]:
    """Return a digest of the code, and the names that it imports, anywhere in it."""
    try:
        tree, imports = ast.parse(source), []
    except (SyntaxError, ValueError):  # A compiled extension, or source that nothing runs.
        return sha256(source).hexdigest(), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            prefix = f"{origin}." if node.module else origin
            imports += [origin, *(prefix + alias.name for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    return digest(ast.unparse(tree)), imports
