"""Overrides arrive as typed, and a user's files mean what they say."""

import json
import shutil
from pathlib import Path
from typing import Any, Literal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from snakemake.cli import parse_args, parse_config

from facesr import InputError
from facesr.cli.run import snakemake_arguments, workflow_folder
from facesr.pipeline.configuration.compose import compose
from facesr.pipeline.configuration.overrides import as_typed, by_key
from facesr.settings import Catalogue, Settings

HOME = workflow_folder() / "config"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config/experiment").mkdir(parents=True)


def through_snakemake(*pairs):
    return as_typed(parse_config(pairs), pairs)


def experiment(text=None, *typed, home=HOME):
    if text is not None:
        Path("config/experiment/mine.yaml").write_text(text)
        typed = ("experiment=mine", *typed)
    return compose(home, by_key(through_snakemake(f"typed={json.dumps(typed)}")))


@given(
    st.sampled_from(["1.10", "007", "a #2", "#2", "a: b", "'x'", "no", "1e3"]) | st.text(min_size=1)
)
def test_any_text_reaches_its_setting_through_the_command(text):
    assume(text[0] not in "[{" and "\0" not in text)
    pair = snakemake_arguments([f"report.faces.title={text}"])[-1]
    assert through_snakemake(pair) == {"report.faces.title": text}


@pytest.mark.parametrize(
    "text", ["1.10", "007", "a #2", "Table 1: all", "[2020] faces", "${scales}"]
)
def test_any_text_reaches_its_setting_through_plain_snakemake(text):
    overrides = by_key(through_snakemake(f"report__faces__title={text}"))
    assert compose(HOME, overrides).report["faces"].title == text


def test_brackets_and_braces_hold_lists_and_sections():
    given = experiment(None, "scales=[4, 2]", "method={lmcss: {k: [50, 60]}}")
    assert (given.scales, given.method["lmcss"]["k"]) == ([4, 2], ["50", "60"])


def test_an_override_reaches_references_and_may_set_a_part_of_one():
    text = """
    _small: {scales: "${scales}", methods: [ne]}
    report: {q: {kind: quality, title: "Of ${name}", design: "${_small}"}}
    """
    given = experiment(text, "scales=2", r"name=1.10", "report.q.design.mirror=true")
    design = given.design(given.report["q"])
    assert (given.report["q"].title, design.scales, design.mirror) == ("Of 1.10", [2], True)


def test_another_workflows_keys_are_left_alone_beside_a_section_for_facesr():
    config = {"samples": "a.tsv", "name": "theirs", "facesr": {"experiment": "lfw"}, "scales": 4}
    assert as_typed(config, ["scales=4", "samples=b"]) == {"experiment": "lfw", "scales": "4"}


def test_an_experiment_means_the_same_inside_a_checkout_and_outside():
    example = workflow_folder() / "examples/config/experiment/my_faces.yaml"
    text = example.read_text()
    outside = experiment(text)
    assert outside.dataset == {"name": "folder", "path": "faces.csv"}
    shutil.copytree(HOME, "config", dirs_exist_ok=True)
    assert experiment(text, home=Path("config")) == outside


def test_a_dataset_on_the_command_line_replaces_one_that_the_file_spells_out():
    text = "dataset: {name: folder, path: faces}"
    assert experiment(text, "dataset=lfw").dataset == {"name": "lfw"}
    assert experiment(text, "dataset=folder").dataset == {"name": "folder", "path": "faces"}


def multiplying(reference):
    lines = (f"_a{i}: &a{i} [{', '.join([reference.format(i - 1)] * 9)}]" for i in range(1, 10))
    return "\n".join(["_a0: &a0 [x]", *lines])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("_a: " + "[" * 600 + "]" * 600, "nested deeper"),
        ("_a0: &a0 1\n" + "".join(f"_a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99)), "deeper"),
        (multiplying("*a{}"), "30,000 values"),
        (multiplying('"${{_a{}}}"'), "30,000 values"),
        (
            "_a0: x\n" + "".join(f"_a{i + 1}: " + f"${{_a{i}}}" * 9 + "\n" for i in range(12)),
            "values",
        ),
        ("_a: &a [*a]", "30,000 values"),
        ("_a: ${_b}\n_b: ${_a}", "Recursive"),
        ("#" * 600_000, "500 kB"),
    ],
    ids=range(8),
)
def test_a_file_without_bounds_is_refused_and_harms_nothing_unless_it_is_used(text, message):
    with pytest.raises(InputError, match=message):
        experiment(text)
    Path("config/experiment/mine.yaml").rename("config/experiment/_unused.yaml")
    assert experiment().name == "quickstart"


@pytest.mark.parametrize(("name", "executor"), [(None, None), ("slurm", "slurm")])
def test_no_folder_of_the_users_hides_a_profile(name, executor):
    for folder in ("default", "slurm", "profiles/default"):
        Path(folder).mkdir(parents=True)
    Path("profiles/default/config.yaml").write_text("latency-wait: 7")
    arguments = snakemake_arguments(["--workflow-profile", name] if name else [])
    if executor:  # Parsing that profile would need the plug-in.
        assert arguments[1] == f"--workflow-profile={workflow_folder()}/profiles/slurm/config.yaml"
    else:
        options = parse_args(arguments)[1]
        assert (options.latency_wait, options.scheduler, options.nolock) == (7, "greedy", True)


def test_a_setting_decides_what_its_text_is():
    class Mine(Settings):
        depth: Literal[2, 3]
        either: int | str
        anything: Any
        text: str
        weights: list[Path]
        options: dict[str, Any]

    catalogue = Catalogue("method", "")
    catalogue.add("mine", Mine)
    plain = {"depth": "3", "either": "7", "anything": "1.10", "text": "4"}
    typed = catalogue.create("mine", **plain, weights=["~/w"], options={"norm": "false"})
    assert list(dict(typed).values()) == [3, 7, "1.10", "4", [Path.home() / "w"], {"norm": False}]


def test_an_override_that_every_condition_overrules_is_refused():
    with pytest.raises(InputError, match="every condition has its own value"):
        experiment("conditions: [{noise: 1}, {noise: 2}]", "degradation.noise=20")
