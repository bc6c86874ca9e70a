"""Reading configuration files: facesr's and the user's alike, as editors save them."""

import re
from pathlib import Path

import yaml
from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf

from facesr.datasets.tables import read_text
from facesr.errors import InputError, about
from facesr.pipeline.configuration.limits import LOADER, MOST_BYTES, refuse_large_yaml

SUFFIXES = (".yaml", ".yml")
TEXT = "tag:yaml.org,2002:str"
# What YAML would read as something else than was meant, and the remedy.
AMBIGUOUS = {
    r"0\d+": "write a number without its leading zeros, and put text in quotes",
    r"\d+,\d+": "write a fraction with a point, and a sweep in brackets",
}


class FolderSource(ConfigSource):
    """A folder of files for Hydra, each of which is read only if the experiment uses it.

    Hydra's own source takes only plain UTF-8, and needs a header on every experiment's file.
    """

    @staticmethod
    def scheme() -> str:
        return "facesr"

    def load_config(self, config_path: str) -> ConfigResult:
        file = self._file(config_path)
        assert file
        text = read_yaml_text(file)
        stated = re.search(r"^#\s*@package\s+(\S+)", text, re.MULTILINE)
        package = "_global_" if config_path.startswith("experiment/") else stated and stated[1]
        return ConfigResult(
            self.provider, self.full_path(), OmegaConf.create(text), {"package": package}
        )

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return Path(self.path, config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return self._file(config_path) is not None

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        return [*files_in(Path(self.path, config_path))]

    def _file(self, config_path: str) -> Path | None:
        path = Path(self.path, config_path)
        return files_in(path.parent).get(path.stem if path.suffix in SUFFIXES else path.name)


def files_in(folder: Path) -> dict[str, Path]:
    """Return a folder's YAML files by name."""
    paths = sorted(folder.glob("[!.]*"))
    return {path.stem: path for path in paths if path.suffix.lower() in SUFFIXES}


def read_yaml_text(file: Path) -> str:
    """Return the text of a file that is safe to load, and in which YAML will misread nothing."""
    if file.is_file() and file.stat().st_size > MOST_BYTES:
        raise InputError(f"{file}: over the limit of {MOST_BYTES // 1000} kB for a configuration")
    text = read_text(file)
    with about(file):
        try:
            refuse_large_yaml(text)
            tree = yaml.compose(text, LOADER)
        except yaml.YAMLError as error:
            raise InputError(str(error).replace('in "<unicode string>", ', "")) from None
        if not isinstance(tree, yaml.MappingNode):
            raise InputError("should have lines like 'key: value'")
    _refuse_ambiguity(tree, file)
    return text


def _refuse_ambiguity(node: yaml.Node, file: Path, is_name: bool = False) -> None:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            _refuse_ambiguity(key, file, is_name=key.value != "<<")
            _refuse_ambiguity(value, file, key.value in ("name", "path", "title", "data"))
    elif isinstance(node, yaml.SequenceNode):
        for value in node.value:
            _refuse_ambiguity(value, file)
    elif not getattr(node, "style", None):
        advice = [remedy for form, remedy in AMBIGUOUS.items() if re.fullmatch(form, node.value)]
        if is_name and node.tag != TEXT and node.value not in ("", "null"):
            advice = ["put it in quotes"]
        if advice:
            where = f"{file}, line {node.start_mark.line + 1}"
            raise InputError(f"{where}: {node.value} is ambiguous; {advice[0]}")
