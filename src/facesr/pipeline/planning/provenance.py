"""Planning the record of what made an experiment's results, and the page that shows them."""

from collections import Counter
from collections.abc import Collection

from facesr.methods import METHODS
from facesr.pipeline.code import code_digest
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Experiment
from facesr.pipeline.fingerprint import digest
from facesr.pipeline.planning.jobs import Job, Jobs
from facesr.reporting.items import Item


def record_job(jobs: Jobs, experiment: Experiment, used: list[Job]) -> Job:
    registered = [job for job in used if job.step == "register"]
    faces = {"{dataset}/{role}".format(**job.settings): job for job in registered}
    outputs = [job for job in used if job.step == "collect"]
    settings = {
        "config": experiment.model_dump(mode="json", exclude={"data"}, exclude_unset=True),
        "methods": _distinct_settings(used, "method", ("upscale", "upscale_aligned")),
        "recognisers": _distinct_settings(used, "recogniser", ("enrol",)),
        "labels": list(faces),
        "folders": [job.settings["folder"] for job in outputs],
        "added": {
            name: code_digest((METHODS[name].__module__,), jobs.roots) for name in experiment.add
        },
    }
    return jobs.add("record", "record", settings, {"faces": [*faces.values()], "outputs": outputs})


def page_job(jobs: Jobs, name: str, items: dict[str, Item], used: list[Job]) -> Job:
    texts = {
        key: {"title": item.title, "caption": item.caption or item.maker.caption}
        for key, item in items.items()
    }
    counts = dict(Counter(job.step for job in used))
    return jobs.add("publish", "report", {"name": name, "items": texts, "jobs": counts})


def _distinct_settings(jobs: list[Job], kind: str, steps: Collection[str]) -> list[Values]:
    """Return each method or recogniser that runs, with all of its settings."""
    used = [job.settings for job in jobs if job.step in steps]
    described = [{"name": each[kind]} | each["settings"] for each in used]
    return list({digest(each): each for each in described}.values())
