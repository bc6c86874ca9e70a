"""The rule files, and what they assume of Snakemake."""

import re
import shutil
import subprocess
import sys
from pkgutil import iter_modules

import pytest
import yaml
from runs import ENVIRONMENT, run

from facesr.cli.run import workflow_folder
from facesr.pipeline import steps

SNAKEMAKE = [sys.executable, "-m", "snakemake", "-s", workflow_folder() / "Snakefile"]


def printed(folder, *options):
    done = subprocess.run([*SNAKEMAKE, *options], cwd=folder, env=ENVIRONMENT, capture_output=True)
    return (done.stdout + done.stderr).decode()


def test_each_step_is_a_rule_and_a_module(tmp_path):
    rules = set(re.findall(r"^([a-z_]+)(?: \(|$)", printed(tmp_path, "--list"), re.MULTILINE))
    modules = {module.name for module in iter_modules(steps.__path__) if not module.ispkg}
    items = {"quality", "recognition", "differences", "faces", "cmc"}
    others = {"all", "cached_step", "report_step", "export_results", *items}
    assert rules - others == modules | set(steps.analysis_names())
    manual = (workflow_folder() / "docs/workflow.md").read_text()
    assert not [rule for rule in modules if rule not in manual]


def test_snakemakes_lint_asks_only_for_an_environment_for_each_rule(tmp_path):
    """Jobs run in the environment that planned them, whose versions are part of their names."""
    titles = set(re.findall(r"\* (.+):", printed(tmp_path, "--lint")))
    assert titles == {"Specify a conda environment or container for each rule."}


def test_no_timer_is_left_to_wake_the_scheduler_and_each_job_is_benchmarked(tiny):
    (tiny / "Snakefile").write_text(
        "import facesr, threading\n"
        "include: facesr.WORKFLOW\n"
        "original = threading.Timer.start\n"
        "threading.Timer.start = lambda t: (print('timer', type(t).__name__), original(t))\n"
    )
    output = run(tiny, "quality", "experiment=tiny", "--snakefile", "Snakefile")
    assert "timer Timer" not in output
    assert len(list(tiny.glob("results/cache/*/*/*/benchmark.tsv"))) == 5

    with (tiny / "Snakefile").open(
        "a"
    ) as file:  # Without that line of ours, there are such timers.
        file.write("onstart:\n    LIFECYCLE.start(outputs_by_job(workflow.dag.needrun_jobs()))\n")
    assert "timer Timer" in run(tiny, "summarise", "experiment=tiny", "--snakefile", "Snakefile")


def test_the_profile_for_slurm_keeps_the_default_ones_safeguards():
    default, slurm = (
        yaml.safe_load((workflow_folder() / "profiles" / name / "config.yaml").read_text())
        for name in ("default", "slurm")
    )
    assert {key: slurm[key] for key in default} == default | {"cores": 1}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('cached("score"', 'cached("agree"', "needs a Snakemake rule, with the output cached"),
        ("faces=UPSCALERS, truth", "truth", "score lacks the input made_by(faces='upscale')"),
    ],
)
def test_a_slip_in_a_rule_is_named_even_where_an_old_table_lies(right, wrong, message, tiny):
    shutil.copytree(workflow_folder() / "workflow", tiny / "workflow")
    rules = tiny / "workflow/rules/evaluate.smk"
    rules.write_text(rules.read_text().replace(right, wrong))
    (old := tiny / "results/tiny/summary.csv").parent.mkdir(parents=True)
    old.touch()
    arguments = [str(old.relative_to(tiny)), "experiment=tiny", "-s", "workflow/facesr.smk"]
    assert message in run(tiny, *arguments, fails=True).splitlines()[-1]
