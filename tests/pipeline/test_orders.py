"""What jobs ask of a scheduler."""

import pytest
import yaml

from facesr.cli.run import workflow_folder
from facesr.evaluation import RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.plan import Plan
from facesr.pipeline.planning import costs
from facesr.pipeline.planning.planner import Planner


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FACESR_DATA", raising=False)


def plan(**overrides):
    return Planner(workflow_folder(), overrides).plan()


def of_step(planned, step):
    return [order for order in planned.orders.values() if order.step == step]


def test_the_measured_rates_name_real_methods_and_recognisers():
    assert costs.PACES.keys() <= METHODS.keys()
    assert costs.RECOGNISERS.keys() <= RECOGNISERS.keys()


def test_the_longest_fit_goes_first_and_each_job_before_those_that_wait_for_it():
    planned = plan()
    first = max(of_step(planned, "fit"), key=lambda order: order.priority)
    settings = first.task["settings"]
    assert (settings["method"], settings["degradation"]["scale"]) == ("kernel_cascade", 2)
    for order in of_step(planned, "upscale"):
        assert all(planned.orders[job].priority > order.priority for job in order.inputs.values())


def test_requests_follow_the_faces_and_the_budget():
    pytest.importorskip("torch")
    few, many, longer = (
        of_step(plan(dataset="lfw", methods="position_net", scales=4, method=settings), "train")[0]
        for settings in (
            {"position_net": {"steps": steps, "train_faces": faces}}
            for steps, faces in [(10_000, 100), (10_000, 1200), (100_000, 1200)]
        )
    )
    assert few.megabytes < many.megabytes == longer.megabytes
    assert 5 * many.minutes < longer.minutes


def test_a_node_reads_the_plan_that_was_saved(tmp_path):
    planned, file = plan(methods="ne", scales=4), tmp_path / "plan.json"
    file.write_text(planned.as_json())
    assert Plan.read(file).as_json() == planned.as_json()
    name = planned.report("quality")
    assert Plan.read(file).orders[name].inputs == planned.orders[name].inputs


def test_the_profile_for_slurm_keeps_the_default_ones_safeguards():
    default, slurm = (
        yaml.safe_load((workflow_folder() / "profiles" / name / "config.yaml").read_text())
        for name in ("default", "slurm")
    )
    assert {key: slurm[key] for key in default} == default | {"cores": 1}
