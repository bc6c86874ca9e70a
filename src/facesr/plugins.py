"""Methods from users' own files and packages."""

import inspect
import re
import sys
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from facesr.errors import InputError, about, unknown
from facesr.methods import METHODS
from facesr.methods.framework.base import Method
from facesr.storage import user_path

# What `fit` or a configuration would not hand to the method.
TAKEN = {"name", "train", "degradation", "validation", "region", "conventions"}
TAKEN |= {"each", "train_faces", "extra_train"}

# For each included file or module: the folder that it is imported from, and how the names of the
# modules that belong with it start.
INCLUDED: dict[str, tuple[Path, str]] = {}


def include(source: str) -> list[str]:
    """Add the methods that a .py file or a module defines to `METHODS`, and return their names.

    The class `MyMethod` gets the name `my_method`. A name that is in `METHODS` stands for itself.
    """
    if source in METHODS:
        return [source]
    module = _import_file(Path(source)) if source.endswith(".py") else _import_module(source)
    top = module.__name__.partition(".")[0]
    kinds = [
        kind
        for kind in vars(module).values()
        if inspect.isclass(kind) and issubclass(kind, Method) and not inspect.isabstract(kind)
        if kind.__module__.partition(".")[0] == top
    ]
    with about(source):
        if not kinds:
            raise InputError("defines no subclass of facesr.Method that has an upscale method")
        names = [re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower() for kind in kinds]
        for name, kind in zip(names, kinds, strict=True):
            if taken := TAKEN & kind.model_fields.keys():
                raise InputError(f"{name}: facesr has its own use for '{taken.pop()}'; rename it")
            METHODS.add(name, kind)
    return names


def _import_file(path: Path) -> ModuleType:
    if not (path := user_path(path).resolve()).is_file():
        raise InputError(f"{path}: no such file")
    if str(path.parent) not in sys.path:  # Last, so that it hides no library.
        sys.path.append(str(path.parent))
    invalidate_caches()
    found = None if "." in path.stem else find_spec(path.stem)
    if not (found and found.origin and Path(found.origin).resolve() == path):
        raise InputError(f"{path}: Python cannot import it as '{path.stem}'; give it another name")
    INCLUDED[str(path)] = path.parent, ""
    return import_module(path.stem)


def _import_module(name: str) -> ModuleType:
    top = name.partition(".")[0]
    if not (top.isidentifier() and find_spec(top)):
        raise unknown("method, .py file or module", name, METHODS)
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f"{name}: {error}") from None
    if not (origin := getattr(module, "__file__", None)):
        raise InputError(f"{name} is a folder or built in; name a .py file or a module")
    file = Path(origin)
    INCLUDED[name] = file.parents[name.count(".") + (file.stem == "__init__")], top
    return module
