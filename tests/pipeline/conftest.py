import shutil

import custom_trees
import pytest
from licensed_trees import write_csv

TINY = """\
dataset: {name: folder, path: faces.csv}
scales: [4]
methods: [bicubic]
recognisers: []
report: {quality: {kind: quality, title: Quality}}
"""


@pytest.fixture(scope="session")
def tiny_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    rows = custom_trees.build(folder / "faces", people=20, each=3)
    roles = ["train"] * 33 + ["test"] * 27
    rows = [[f"faces/{r[0]}", r[1], role, "", r[4]] for r, role in zip(rows, roles, strict=True)]
    write_csv(folder / "faces.csv", [custom_trees.HEADER, *rows])
    (folder / "config/experiment").mkdir(parents=True)
    (folder / "config/experiment/tiny.yaml").write_text(TINY)
    return folder


@pytest.fixture
def tiny(tiny_template, tmp_path):
    """A working folder with the experiment `tiny`: bicubic on 18 probes of 9 people."""
    return shutil.copytree(tiny_template, tmp_path / "work")
