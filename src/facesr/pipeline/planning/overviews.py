"""Planning the reports that cover a whole experiment: its summary, its record and its page."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Experiment
from facesr.pipeline.planning.designs import Designs
from facesr.pipeline.planning.jobs import Job, ancestors
from facesr.pipeline.planning.runs import PlannedRun
from facesr.plugins import CATALOGUES
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest
from facesr.reporting.items import Item


def overview_jobs(
    experiment: Experiment,
    designs: Designs,
    main: list[PlannedRun],
    items: dict[str, tuple[Item, Job]],
    home: Path,
) -> dict[str, Job]:
    """Return each of those jobs by its step. `main` has the main design's runs."""
    scored, jobs = list(designs.scored.values()), designs.jobs
    summary = designs.reading(
        scored, "summarise", "summary", {"main_runs": sum(bool(r.files) for r in main)}
    )
    used = ancestors([summary, *(job for _, job in items.values())])
    texts = {
        name: {
            "kind": item.kind,
            "title": item.title,
            "caption": item.caption or item.maker.caption,
        }
        for name, (item, _) in items.items()
    }
    page = {"name": experiment.name, "items": texts, "jobs": dict(Counter(j.step for j in used))}
    reference = Path("results/reference", experiment.name)
    expected = {
        "reference": str((reference if reference.is_dir() else home / reference) / "summary.csv"),
        "tolerances": {name: known.info.tolerance for name, known in designs.metrics.items()},
        "omitted": list(designs.omitted),
        "networks": sorted(designs.networks),
    }
    folders = {"results": f"results/{experiment.name}", "reference": str(reference)}
    sweeps, record = (
        designs.reading(main, "plot_sweeps", "sweeps", {}),
        _record(experiment, designs, used),
    )
    shown = [job.name for job in (summary, sweeps, record, *(job for _, job in items.values()))]
    others = [
        jobs.add("publish", "report", page, stamp=shown),
        jobs.add("verify", "verify", expected),
        jobs.add("keep_reference", "reference", folders),
    ]
    return {job.step: job for job in (summary, sweeps, record, *others)}


def _record(experiment: Experiment, designs: Designs, used: list[Job]) -> Job:
    registered = [job for job in used if job.step == "register"]
    faces = {"{dataset}/{role}".format(**job.settings): job for job in registered}
    outputs = [job for job in used if job.step == "collect"]
    added = {n: its[n] for n in experiment.add for its in reversed(CATALOGUES.values()) if n in its}
    settings = {
        "config": experiment.model_dump(mode="json", exclude={"data"}, exclude_unset=True),
        "datasets": _distinct_settings(used, "dataset", ("register",)),
        "methods": _distinct_settings(used, "method", ("upscale", "upscale_aligned")),
        "recognisers": _distinct_settings(used, "recogniser", ("enrol",)),
        "labels": list(faces),
        "folders": [job.settings["folder"] for job in outputs],
        "added": {name: code_digest((entry.__module__,)) for name, entry in added.items()},
    }
    parents = {"faces": [*faces.values()], "outputs": outputs}
    # The record gives the libraries' versions, so it follows every job that one may outdate.
    return designs.jobs.add("record", "record", settings, parents, stamp=[j.name for j in used])


def _distinct_settings(jobs: list[Job], kind: str, steps: Collection[str]) -> list[Values]:
    """Return each dataset, method or recogniser that is used, with all of its settings."""
    used = [job.settings for job in jobs if job.step in steps]
    described = [{"name": each[kind]} | each["settings"] for each in used]
    return list({digest(each): each for each in described}.values())
