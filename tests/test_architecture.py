import ast
import subprocess
import sys
from pathlib import Path

import pytest

import facesr

PACKAGE = Path(facesr.__file__).parent
LAYERS = [
    {"errors"},
    {"arrays", "kernels", "settings"},
    {"storage"},
    {"provenance"},
    {"faces", "imaging", "solvers"},
    {"methods", "datasets", "evaluation"},
    {"plugins"},
    {"reporting", "enhancing"},
    {"pipeline"},
    {"cli"},
    {"__init__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: code digests follow absolute imports only"
            yield node.module


@pytest.mark.parametrize("part", sorted(LEVELS))
def test_imports_point_downwards(part):
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        for module in imported(path):
            top, other, *_ = [*module.split("."), None]
            assert top != "snakemake" or part == "cli", path
            assert top != "hydra" or part == "pipeline", path
            if top == "facesr" and other != part:
                assert LEVELS[other] < LEVELS[part], (path, module)


def test_every_part_has_a_layer():
    parts = {path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "py"}
    assert parts == set(LEVELS)


def test_planning_loads_no_slow_library_that_it_does_not_need(tmp_path):
    code = (
        "import sys; from facesr.cli.run import workflow_folder\n"
        "assert 'numpy' not in sys.modules\n"
        "from facesr.pipeline.planning.planner import Planner; Planner(workflow_folder(), {})\n"
        "from facesr.methods import METHODS; list(METHODS.values())\n"
        "print(sorted({'matplotlib', 'numba', 'pandas', 'pooch', 'scipy.linalg', 'sklearn'}"
        " & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"[]"


def test_what_most_jobs_import_loads_no_slow_library():
    code = (
        "import sys, facesr.faces, facesr.methods.framework.model, facesr.imaging.shapefree\n"
        "print(sorted({'numba', 'scipy.linalg', 'scipy.ndimage', 'scipy.sparse'} & {*sys.modules}))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"


def test_every_public_class_and_step_is_described():
    bare = [
        f"{path.relative_to(PACKAGE)}: {node.name}"
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if (isinstance(node, ast.ClassDef) and not node.name.startswith("_"))
        or (isinstance(node, ast.FunctionDef) and node.name == "run" and "steps" in path.parts)
        if not ast.get_docstring(node)
    ]
    assert bare == []
