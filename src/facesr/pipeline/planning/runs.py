"""Planning the runs of one design: fit, upscale and score."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from facesr.errors import InputError, about
from facesr.methods import CONVENTIONS, METHODS
from facesr.pipeline.configuration.conditions import Capture, Condition, Values
from facesr.pipeline.configuration.variants import Variant
from facesr.pipeline.exchange import stamp_of_results
from facesr.pipeline.fingerprint import file_states
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.matching import MatchPlanner
from facesr.pipeline.planning.roles import RolePlanner, tag
from facesr.reporting.items import ORIGINAL

MAX_RUNS = 10_000
MATCHING_STEPS = {"recognition": "recognise", "roc": "trace_roc"}
# What looks inside a fitted model: the step, and the one method that it suits, if not all.
ANALYSES = {
    "neighbourhoods": ("analyse", "ne_hrm"),
    "codes": ("encode", "ssr2"),
    "intervals": ("calibrate", None),
}
# Other programs' folders of results, by the name of the row, for the probes and the training.
Outputs = Mapping[tuple[Job, Capture], Mapping[str, Path]]


@dataclass(frozen=True)
class PlannedRun:
    """What becomes a `reporting.runs.Run` once its jobs have made their files."""

    label: Values
    files: dict[str, Job]
    faces: Job  # Those that it is about.


class RunPlanner:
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
        runs = list(self._runs(needs, outputs))
        self.roles.check()
        owners = {"Input": "the small faces", "Original": "the large faces"}
        for label in (run.label for run in runs):
            if (owner := owners.setdefault(label["title"], label["method"])) != label["method"]:
                raise InputError(f"'{label['title']}' is the title of {owner}; choose another")
        return runs

    def _runs(self, needs: Collection[str], outputs: Outputs) -> Iterator[PlannedRun]:
        if self._matching.recognisers and _matching_step(needs):  # The ceiling.
            faces = self.roles.originals()
            matches = self._matches(needs, ORIGINAL, faces, None)
            yield PlannedRun(self._label(ORIGINAL, "Original probes", {}, None), matches, faces)
        for variant, condition in product(self.variants, self.conditions):
            faces = self.upscale(variant, condition)
            files = self._files(needs, variant.name, faces, condition)
            for need in filter(ANALYSES.__contains__, needs):
                if job := self._analysis(need, variant, faces, condition.probes):
                    files[need] = job
            chosen, values = (
                _for_labels(settings, condition)
                for settings in (variant.chosen, variant.method.plain() | variant.extra)
            )
            label = self._label(variant.name, variant.title, chosen, condition)
            label["values"] |= values
            yield PlannedRun(label, files, faces)
        for condition in self.conditions:
            low = self.probes(condition)
            for name, folder in outputs.get((low, condition.training), {}).items():
                settings, stamp = {"folder": str(folder)}, stamp_of_results(folder)
                start = tag("outputs", condition.probes)
                faces = self.jobs.add("collect", start, settings, {"low": low}, stamp=stamp)
                files = self._files(needs, "outputs", faces, condition)
                yield PlannedRun(self._label(name, name, {}, condition), files, faces)

    def probes(self, condition: Condition) -> Job:
        return self.roles.small(self.roles.originals(condition.probes), condition.probes)

    def _variants(self) -> Iterator[Variant]:
        for name in self.design.methods:
            if METHODS.create(name).missing_extra():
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
        }

    def _files(
        self, needs: Collection[str], method: str, faces: Job, condition: Condition
    ) -> dict[str, Job]:
        truth, files = self.roles.originals(condition.probes), dict[str, Job]()
        if "faces" in needs:
            files |= {"low": self.probes(condition), "faces": faces}
            files |= {} if self.roles.split.small_already else {"truth": truth}
        if "photographs" in needs:
            files["photographs"] = self.roles.photographs()
        if "quality" in needs:
            label = tag(method, condition.probes)
            files["quality"] = self.jobs.add("score", label, {}, {"faces": faces, "truth": truth})
        return files | self._matches(needs, method, faces, condition)

    def _matches(
        self, needs: Collection[str], method: str, faces: Job, condition: Condition | None
    ) -> dict[str, Job]:
        training = condition.training if condition else None
        step = _matching_step(needs)
        return self._matching.matches(step, method, faces, training) if step else {}

    def _analysis(self, need: str, variant: Variant, faces: Job, capture: Capture) -> Job | None:
        (step, method), roles = ANALYSES[need], self.roles
        if method and (variant.name != method or faces.step != "upscale"):
            raise InputError(f"{need} are measured with methods={method}, in a common frame")
        if "models" not in faces.parents:
            return None
        parents = faces.parents | ({} if need == "codes" else {"truth": roles.originals(capture)})
        if need == "intervals":
            if not (large := roles.validation(capture)):
                raise InputError(
                    "uncertainty is calibrated on validation faces, and none are to spare"
                )
            parents |= {"validation": large, "validation_low": roles.small(large, capture)}
        settings = {"settings": variant.method.plain()}
        return self.jobs.add(step, tag(variant.name, capture), settings, parents)

    def upscale(self, variant: Variant, condition: Condition) -> Job:
        roles, method, capture = self.roles, variant.method, condition.training
        label, low = tag(variant.name, capture), self.probes(condition)
        shape, conventions = roles.shape(roles.tested, capture.scale), self.design.conventions
        task = CONVENTIONS.create(conventions, degradation=capture.degradation, shape=shape)
        with about(f"method {variant.name}"):
            method.check_task(task)
        uses = [type(method).__module__, type(task).__module__]
        settings = {
            "method": variant.name,
            "settings": method.plain(),
            "degradation": task.degradation.plain(),
            "conventions": conventions,
        }
        add = partial(self.jobs.add, uses=uses, stamp=file_states(method))
        if not method.learns():
            return add("upscale", label, settings, {"low": low})
        fewer = {"train_faces": variant.train_faces}
        if variant.extra.get("dictionary") == "aligned":
            if variant.extra["extra_train"]:
                raise InputError("extra_train needs a common frame, or dictionary=unaligned")
            train = roles.train(capture, warped=True)
            return add("upscale_aligned", label, settings | fewer, {"train": train, "low": low})
        if roles.shape(roles.training, capture.scale) != shape:
            raise InputError(
                f"{roles.training.name} and {roles.tested.name} differ in their frames"
            )
        fitted = method.model_dump(
            mode="json", exclude=set(method.upscale_only), exclude_defaults=True
        )
        more = variant.extra["extra_train"]
        faces = {
            "train": roles.train(capture),
            "more": roles.train(capture, role="extra_train") if more else None,
            "validation": roles.validation(capture) if method.validates else None,
        }
        step = "train" if method.extra == "deep" else "fit"
        models = add(step, label, settings | fewer | {"settings": fitted}, faces)
        return add("upscale", label, settings, {"models": models, "low": low})


def _matching_step(needs: Collection[str]) -> str | None:
    return next((step for need, step in MATCHING_STEPS.items() if need in needs), None)


def _for_labels(settings: Values, condition: Condition) -> Values:
    """Keep a method's settings apart from flaws of the same name, and turn its lists into text."""
    flaws = condition.values
    return {
        f"method_{key}" if key in flaws else key: str(v) if isinstance(v, list | dict) else v
        for key, v in settings.items()
    }
