"""Planning what goes to other programs, and where their results are expected."""

import re
from collections.abc import Mapping
from pathlib import Path

from facesr.errors import InputError
from facesr.pipeline.exchange import name_tag
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.runs import Outputs, RunPlanner
from facesr.pipeline.planning.upscaling import plan_upscaling
from facesr.storage import user_path


def export_jobs(planner: RunPlanner) -> dict[str, Job]:
    """Return the jobs of the targets `export`, for the inputs, and `export_results`."""
    roles = planner.roles
    inputs, results = dict[str, tuple[Job, str]](), dict[str, tuple[Job, str]]()
    for condition in planner.conditions:
        name, capture = condition.folder, condition.training
        tag = name_tag(condition.probes, planner.design.frame)
        inputs[f"probes/{name}"] = roles.probes(condition.probes), tag
        if roles.training.pictures("train"):
            pairs = {"train": roles.train(capture), "validation": roles.validation(capture)}
            for role, large in pairs.items():
                if large and not roles.split.small_already:
                    inputs[f"{role}/{name}/large"] = large, ""
                    inputs[f"{role}/{name}/small"] = roles.small(large, capture), ""
        for variant in planner.variants:
            row = "_".join([variant.name, *(f"{k}={v}" for k, v in variant.chosen.items())])
            faces, _ = plan_upscaling(roles, variant, condition)
            results[f"methods/{_portable(row)}/{name}"] = faces, tag
    roles.check()
    return {
        target: planner.jobs.add(
            "export",
            target,
            {"folders": [[k, tag] for k, (_, tag) in sets.items()], "by_fold": sets is inputs},
            {"files": [job for job, _ in sets.values()]},
        )
        for target, sets in {"export": inputs, "export_results": results}.items()
    }


def find_outputs(planner: RunPlanner, folders: Mapping[str, Path]) -> Outputs:
    """Each program has a subfolder for each scale and condition, or needs none if there is one."""
    conditions = planner.conditions
    keys = {each: (planner.roles.probes(each.probes), each.training) for each in conditions}
    found = {key: dict[str, Path]() for key in keys.values()}
    for name, given in folders.items():
        if not (folder := user_path(given)).is_dir():
            raise InputError(f"outputs.{name}: {folder} is not a folder")
        for condition in conditions:
            if (own := folder / condition.folder).is_dir():
                found[keys[condition]][name] = own
            elif len(conditions) == 1 and not any(folder.glob("x[0-9]*/")):
                found[keys[condition]][name] = folder
            else:
                raise InputError(
                    f"outputs.{name}: {own} is missing. Each scale and condition needs its folder "
                    "of results; to run fewer, name them, as with scales=4"
                )
    return found


def _portable(name: str) -> str:
    return re.sub(r"[^\w=.-]", "_", name)[:120]
