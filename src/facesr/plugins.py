"""Methods, metrics and recognisers from users' own files and packages."""

import inspect
import re
import sys
import traceback
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from facesr.errors import InputError, about, unknown
from facesr.evaluation import METRICS, RECOGNISERS
from facesr.evaluation.metric import Metric
from facesr.evaluation.recogniser import Recogniser
from facesr.methods import METHODS
from facesr.methods.framework.base import Method
from facesr.settings import Catalogue
from facesr.storage import user_path

CATALOGUES: dict[type, Catalogue[Any]] = {Method: METHODS, Metric: METRICS, Recogniser: RECOGNISERS}
# Settings that `fit` or a configuration would not hand to a method.
RESERVED_SETTINGS = {"name", "train", "degradation", "validation", "region", "conventions"}
RESERVED_SETTINGS |= {"each", "train_faces", "extra_train"}
# The files and columns of a run, beside which those of a metric or recogniser are kept by name.
RESERVED_NAMES = re.compile(
    r"original|faces|low|truth|photographs|models|scores|image|subject|dataset|method|settings"
    r"|scale|conventions|pooled_psnr|.*_(rank|rank1|auc)"
)
# The file or module that each added class came from, so that a job can load just that one.
SOURCES: dict[type, str] = {}


def load_plugins(source: str) -> list[str]:
    """Add the classes that a .py file or a module defines to the catalogues, and name them.

    The class `MyMethod` gets the name `my_method`. A name in a catalogue stands for itself.
    """
    if any(source in catalogue for catalogue in CATALOGUES.values()):
        return [source]
    # Python would miss an edit that keeps a compiled module's size and time.
    sys.dont_write_bytecode = True
    if source.endswith(".py"):
        source = str(user_path(source).resolve())
    module = _import_file(Path(source)) if source.endswith(".py") else _import_module(source)
    package = module.__name__.partition(".")[0]
    classes = [
        entry
        for entry in vars(module).values()
        if inspect.isclass(entry) and issubclass(entry, tuple(CATALOGUES))
        if entry.__module__.partition(".")[0] == package and not inspect.isabstract(entry)
    ]
    with about(source):
        if not classes:
            raise InputError(
                "defines no subclass of facesr.Method with `upscale`, of facesr.Metric with "
                "`score`, or of facesr.Recogniser with `describe` and `distances`"
            )
        return [_add(entry, source) for entry in classes]


def include(source: str) -> list[str]:
    """The same where only methods are of use: return the names of those, and need one."""
    if not (methods := [name for name in load_plugins(source) if name in METHODS]):
        raise InputError(f"{source}: is not a method, and defines no subclass of facesr.Method")
    return methods


def _add(entry: Any, source: str) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", entry.__name__).lower()
    if issubclass(entry, Method):
        if taken := RESERVED_SETTINGS & entry.model_fields.keys():
            raise InputError(f"{name}: facesr has its own use for '{taken.pop()}'; rename it")
    elif RESERVED_NAMES.fullmatch(name):
        raise InputError(f"facesr has its own use for the name '{name}'; rename the class")
    for base, catalogue in CATALOGUES.items():
        if issubclass(entry, base):
            if name in catalogue and SOURCES.get(catalogue[name], source) != source:
                raise InputError(f"{SOURCES[catalogue[name]]} defines {name} too; rename one")
            catalogue.add(name, entry)
        elif name in catalogue and not issubclass(entry, Method):
            raise InputError(f"'{name}' is the name of a {catalogue.kind}; rename the class")
    if "title" not in vars(entry):  # That of a parent would pass for the parent.
        entry.title = name
    SOURCES[entry] = source
    return name


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    _import_from(path.parent)
    found = None if "." in path.stem else find_spec(path.stem)
    if not (found and found.origin and Path(found.origin).resolve() == path):
        raise InputError(f"{path}: Python cannot import it as '{path.stem}'; give it another name")
    return _import(path.stem)


def _import_module(name: str) -> ModuleType:
    _import_from(Path.cwd())
    package = name.partition(".")[0]
    if not (package.isidentifier() and find_spec(package)):
        known = [entry for catalogue in CATALOGUES.values() for entry in catalogue]
        raise unknown("method, metric, recogniser, .py file or module", name, known)
    if not getattr(module := _import(name), "__file__", None):
        raise InputError(f"{name} is a folder or built in; name a .py file or a module")
    return module


def _import(name: str) -> ModuleType:
    """Snakemake would blame its own file for a mistake in the user's."""
    try:
        return import_module(name)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{f.filename}, line {f.lineno}" for f in frames if f.name == "<module>"]
        cause = str(error).partition("\n")[0]
        raise InputError(f"{(places or [name])[-1]}: {type(error).__name__}: {cause}") from error


def _import_from(folder: Path) -> None:
    if str(folder) not in sys.path:  # Last, so that it hides no library.
        sys.path.append(str(folder))
    invalidate_caches()
