"""The versions of the installed libraries."""

import platform
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from facesr.provenance.digests import digest, recall, remember

# These compute no pixel or score, so an upgrade of one outdates no result.
PLUMBING = {
    *("facesr", "filelock", "fsspec", "huggingface-hub", "hydra-core", "jinja2", "omegaconf"),
    *("packaging", "platformdirs", "pooch", "pydantic", "pyyaml", "requests", "setuptools"),
    *("tqdm", "typing-extensions"),
}
# A library's trained models, which are located and never imported.
MODELS_OF = {"dlib": "face_recognition_models"}


def software_versions() -> dict[str, str]:
    """Return the versions of Python, facesr, and whichever of its dependencies are installed."""
    lines = [line for line in metadata.requires("facesr") or [] if "'dev'" not in line]
    versions = {name: _version(name) for name in ["facesr", *map(_name, lines)]}
    return {"python": platform.python_version()} | {k: v for k, v in versions.items() if v}


def library_versions(packages: Iterable[str]) -> dict[str, str]:
    """Return the versions of the libraries behind these importable names, and of all they need."""
    providers, requirements = _installed()
    packages = [name for package in packages for name in (package, MODELS_OF.get(package, ""))]
    pending = [library for package in packages for library in providers.get(package, [])]
    versions: dict[str, str] = {}
    while pending:
        if (library := pending.pop()) not in versions and library not in PLUMBING:
            versions[library] = _build(library)
            pending += requirements.get(library, [])
    return versions


@cache
def holds_libraries(folder: Path) -> bool:
    """Whether an entry of `sys.path` is one that installers fill."""
    return folder.name.endswith("-packages") or any(folder.glob("*.dist-info"))


@cache
def _installed() -> list[dict[str, list[str]]]:
    """Return the libraries that provide each importable name, and those that each one requires.

    This takes a second to work out, so it is remembered until something is installed or removed.
    """
    folders = [folder for folder in dict.fromkeys(map(Path, sys.path)) if holds_libraries(folder)]
    name = f"libraries/{digest([sorted(map(str, f.glob('*-info'))) for f in folders])}"
    if not (found := recall(name)):
        providers = metadata.packages_distributions()
        providers = {
            package: [*map(_name, filter(None, its))] for package, its in providers.items()
        }
        requirements = {
            _name(each.name): [_name(line) for line in each.requires or [] if "extra" not in line]
            for each in reversed(list(metadata.distributions()))
            if each.name
        }
        remember(name, found := [providers, requirements])
    return found


@cache
def _build(library: str) -> str:
    """A library from a folder or a repository changes under one version, so its files count too."""
    for found in metadata.distributions(name=library):
        unreleased = found.read_text("direct_url.json") and found.read_text("RECORD")
        return f"{found.version} {digest(unreleased)}" if unreleased else found.version
    return ""


@cache
def _version(library: str) -> str:
    return next((found.version for found in metadata.distributions(name=library)), "")


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-").replace(".", "-")
