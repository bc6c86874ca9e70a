"""Planning the runs of one design: for each variant and condition, its faces and their scores."""

import inspect
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from facesr.errors import InputError
from facesr.evaluation import METRICS, STANDARD_METRICS
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import Capture, Condition, Values
from facesr.pipeline.configuration.variants import Variant
from facesr.pipeline.exchange import name_tag, result_files
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.matching import MatchPlanner
from facesr.pipeline.planning.metrics import STANDARD, analysis
from facesr.pipeline.planning.roles import RolePlanner, tag
from facesr.pipeline.planning.upscaling import plan_upscaling
from facesr.pipeline.steps import analysis_names
from facesr.provenance.files import files_digest, settings_stamp
from facesr.reporting.items import ORIGINAL

MAX_RUNS = 10_000
# Other programs' folders of results, by the name of the row, for the probes and the training.
Outputs = Mapping[tuple[Job, Capture], Mapping[str, Path]]


@dataclass(frozen=True)
class PlannedRun:
    """What becomes a `reporting.runs.Run` once its jobs have made their files."""

    label: Values  # That class's fields, less the files.
    stages: dict[str, Job]  # Its `faces` and, where it has them, `low`, `truth` and `models`.
    files: dict[str, Job]  # The results that were asked for.


class RunPlanner:
    """Plans one design: every variant of every method, under every scale and condition."""

    def __init__(self, roles: RolePlanner) -> None:
        self.roles, self.design, self.jobs = roles, roles.design, roles.jobs
        self._matching = MatchPlanner(roles)
        self.variants, self.conditions = list(self._variants()), self.design.columns()
        if (count := len(self.variants) * len(self.conditions)) > MAX_RUNS:
            raise InputError(f"a sweep of {count} runs is over the limit, {MAX_RUNS}")

    def runs(self, needs: Collection[str], outputs: Outputs) -> list[PlannedRun]:
        """Return a run for each variant and condition, with the files that an item `needs`."""
        if self.roles.split.small_already and "quality" in needs:
            raise InputError(
                f"split={self.design.split} has no originals to measure quality against"
            )
        runs = [*self._ceiling(needs), *self._methods(needs), *self._outputs(needs, outputs)]
        self.roles.check()
        owners = {"Input": "the small faces", "Original": "the large faces"}
        for label in (run.label for run in runs):
            if (owner := owners.setdefault(label["title"], label["method"])) != label["method"]:
                raise InputError(f"'{label['title']}' is the title of {owner}; choose another")
        return runs

    def _ceiling(self, needs: Collection[str]) -> Iterator[PlannedRun]:
        """The probes that were never shrunk, which no method should be recognised better than."""
        if self._matching.recognisers and {"recognition", "roc"} & set(needs):
            faces = self.roles.originals()
            matches = self._matching.matches(needs, ORIGINAL, faces, None)
            label = self._label(ORIGINAL, "Original probes", {}, None)
            yield PlannedRun(label, {"faces": faces}, matches)

    def _methods(self, needs: Collection[str]) -> Iterator[PlannedRun]:
        for variant, condition in product(self.variants, self.conditions):
            faces, note = plan_upscaling(self.roles, variant, condition)
            chosen = _for_labels(variant.chosen, condition)
            label = self._label(variant.name, variant.title, chosen, condition)
            label["note"] = note
            if variant.extra.get("extra_train"):
                extra = len(self.roles.training.pictures("extra_train"))
                label["faces_used"] = label["faces_used"] | {"extra": extra}
            label["values"] |= _for_labels(variant.method.plain() | variant.extra, condition)
            yield self._run(label, needs, faces, condition, variant)

    def _outputs(self, needs: Collection[str], outputs: Outputs) -> Iterator[PlannedRun]:
        for condition in self.conditions:
            low = self.roles.probes(condition.probes)
            for name, folder in outputs.get((low, condition.training), {}).items():
                settings = {
                    "folder": str(folder),
                    "tag": name_tag(condition.probes, self.design.frame),
                    "degradation": condition.probes.degradation.plain(),
                }
                start, stamp = tag("outputs", condition.probes), files_digest(result_files(folder))
                faces = self.jobs.add("collect", start, settings, {"low": low}, stamp=stamp)
                yield self._run(self._label(name, name, {}, condition), needs, faces, condition)

    def _variants(self) -> Iterator[Variant]:
        for name in self.design.methods:
            if METHODS[name].missing_extra():
                continue
            for variant in self.design.variants(name, self.roles.training_count):
                if self.roles.split.side and variant.method.learns() and not variant.method.generic:
                    yield from (variant.with_dictionary(kind) for kind in self.design.dictionary)
                else:
                    yield variant

    def _label(self, method: str, title: str, chosen: Values, column: Condition | None) -> Values:
        scale = column.probes.scale if column else 1
        return {
            "dataset": self.roles.name,
            "conventions": self.design.conventions,
            "method": method,
            "title": title,
            "chosen": chosen,
            "scale": scale,
            "dx": self.roles.eye_distance(scale),
            "condition": column.label if column else {},
            "values": column.values if column else {},
            "recognisers": {name: each.title for name, each in self._matching.recognisers.items()},
            "faces_used": self.roles.counts,
        }

    def _run(
        self,
        label: Values,
        needs: Collection[str],
        faces: Job,
        condition: Condition,
        variant: Variant | None = None,
    ) -> PlannedRun:
        """Return the run that has these upscaled faces. Another program's has no `variant`."""
        roles, capture, method = (
            self.roles,
            condition.probes,
            variant.name if variant else "outputs",
        )
        stages = {"low": roles.probes(capture), "faces": faces}
        stages |= {} if roles.split.small_already else {"truth": roles.originals(capture)}
        files = dict(stages) if "faces" in needs else {}
        if isinstance(models := faces.parents.get("models"), Job):
            stages["models"] = models
        if "photographs" in needs:
            files["photographs"] = roles.photographs()
        if {"quality", STANDARD} & set(needs):
            files[STANDARD] = self._score(STANDARD_METRICS, tag(method, capture), stages)
        for name in filter(METRICS.__contains__, needs):
            if not (METRICS[name].needs_whole_frame and self.design.frame == "shape_free"):
                files[name] = self._score([name], f"{tag(method, capture)}-{name}", stages)
        files |= self._matching.matches(needs, method, faces, condition.training)
        for step in filter(analysis_names().__contains__, needs):
            if job := self._analysis(step, variant, stages, capture):
                files[step] = job
        return PlannedRun(label, stages, files)

    def _score(self, names: Collection[str], label: str, stages: dict[str, Job]) -> Job:
        metrics = [METRICS.create(name, **self.design.metric.get(name, {})) for name in names]
        # A list, since a job's slot does not follow the order of a mapping.
        settings = [[name, metric.plain()] for name, metric in zip(names, metrics, strict=True)]
        parents = {part: stages[part] for part in ("faces", "truth")}
        stamp, uses = settings_stamp([m.plain() for m in metrics]), list(map(type, metrics))
        return self.jobs.add("score", label, {"metrics": settings}, parents, uses, stamp)

    def _analysis(
        self, step: str, variant: Variant | None, stages: dict[str, Job], capture: Capture
    ) -> Job | None:
        """Give one of `steps.analyses` what its `run` asks for, if this run has that."""
        module = analysis(step)
        wanted, suited = inspect.signature(module.run).parameters, getattr(module, "METHOD", None)
        if suited and not (variant and variant.name == suited and "models" in stages):
            raise InputError(f"the step {step} needs methods={suited}, in a common frame")
        if {"models", "truth"} & (wanted.keys() - stages) or ("settings" in wanted and not variant):
            return None
        offered = dict(stages)
        if {"validation", "validation_low"} & wanted.keys():
            if not (large := self.roles.validation(capture)):
                raise InputError(f"the step {step} needs validation faces, and none are to spare")
            offered |= {"validation": large, "validation_low": self.roles.small(large, capture)}
        return self.jobs.add(
            step,
            tag(variant.name if variant else "outputs", capture),
            {"settings": variant.method.plain()} if variant and "settings" in wanted else {},
            {part: job for part, job in offered.items() if part in wanted},
            [type(variant.method)] if variant and "models" in wanted else [],
        )


def _for_labels(settings: Values, condition: Condition) -> Values:
    """Keep a method's settings apart from corruptions of the same name, and make its lists text."""
    taken = condition.values
    return {
        f"method_{key}" if key in taken else key: str(v) if isinstance(v, list | dict) else v
        for key, v in settings.items()
    }
