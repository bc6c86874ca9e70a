"""Planning the jobs that look upscaled faces up in the gallery."""

from collections.abc import Collection
from functools import cached_property

from facesr.errors import about
from facesr.evaluation import RECOGNISERS
from facesr.evaluation.recogniser import Recogniser
from facesr.methods import CONVENTIONS
from facesr.pipeline.configuration.conditions import Capture, Values
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.roles import RolePlanner, tag
from facesr.provenance.files import settings_stamp


class MatchPlanner:
    """Plans a design's recognition: the gallery is enrolled once, and each run looked up in it."""

    def __init__(self, roles: RolePlanner) -> None:
        self._roles, design = roles, roles.design
        self.recognisers = {
            name: RECOGNISERS.create(name, **design.recogniser.get(name, {}))
            for name in (design.recognisers if roles.split.gallery else ())
        }

    def matches(
        self, needs: Collection[str], method: str, faces: Job, training: Capture | None
    ) -> dict[str, Job]:
        """Return each recogniser's job, if any is needed. Original probes have no `training`."""
        if not (step := "recognise" if "recognition" in needs else "roc" in needs and "trace_roc"):
            return {}
        jobs, conventions, found = self._roles.jobs, self._roles.design.conventions, {}
        for name, recogniser in self._checked.items():
            if recogniser.cross_resolution and method != "bicubic":
                continue
            settings = {"recogniser": name, "settings": recogniser.plain()}
            uses: list[type] = [type(recogniser)]
            probes: Values = {}
            if training and recogniser.cross_resolution:  # It learns from faces like its probes.
                probes = {"degradation": training.degradation.plain(), "conventions": conventions}
                uses.append(CONVENTIONS[conventions])
            known = {
                "gallery": self._roles.gallery(),
                "examples": self._roles.examples() if recogniser.learns else None,
            }
            stamp = settings_stamp(recogniser.plain())
            enrolled = jobs.add("enrol", name, settings | probes, known, uses, stamp)
            label, parents = (
                f"{tag(method, training)}-{name}",
                {"enrolled": enrolled, "faces": faces},
            )
            found[name] = jobs.add(step, label, settings, parents, uses)
        return found

    @cached_property
    def _checked(self) -> dict[str, Recogniser]:
        for name, recogniser in self.recognisers.items():
            with about(f"recogniser {name}"):
                recogniser.check()
        return self.recognisers
