"""Planning the faces of one design: who is tested and who is learnt from, large and small."""

from collections import Counter
from contextlib import suppress
from functools import cache, cached_property

from facesr.arrays import Shape
from facesr.datasets.base import MissingSetError
from facesr.datasets.protocol import check_protocol
from facesr.datasets.views import View
from facesr.errors import InputError, about
from facesr.imaging import shapefree
from facesr.pipeline.configuration.conditions import Capture, Values
from facesr.pipeline.configuration.experiment import SPLITS, Design
from facesr.pipeline.planning.datasets import DatasetPlanner
from facesr.pipeline.planning.jobs import Job, Jobs

# Training faces that will be warped are cut out this wide, so that turning them shows no edge.
WARPED_SIDE = 120
# Holds a face of the shape-free frame's size, and what the pyramid draws on around it.
PHOTOGRAPH_SIDE = 353


class RolePlanner:
    """Gives the job that makes the faces of each role, in the design's frame."""

    def __init__(
        self, design: Design, tested: DatasetPlanner, training: DatasetPlanner, jobs: Jobs
    ) -> None:
        self.design, self.tested, self.training, self.jobs = design, tested, training, jobs
        self.split = SPLITS[design.split]
        self._view = View(frame=design.frame, side=self.split.side)
        self._view_but = cache(self._view.but)  # Each run asks for the same few.
        self._used: dict[str, DatasetPlanner] = {}

    def check(self) -> None:
        """Refuse a leak among the roles that have been asked for."""
        roles = {role: dataset.pictures(role) for role, dataset in self._used.items()}
        with about(f"dataset {self.tested.name}"):
            check_protocol(roles, self.tested.dataset.open_set)

    @property
    def name(self) -> str:
        """What the tables call these faces."""
        design = self.design
        parts = {
            self.tested.name: True,
            f"/{design.split}": design.split != "test",
            f" trained on {self.training.name}": self.training is not self.tested,
            ", shape-free": design.frame == "shape_free",
            ", landmarks from the small picture": design.landmarks == "small",
        }
        return "".join(part for part, applies in parts.items() if applies)

    @cached_property
    def counts(self) -> Values:
        """The numbers of faces and people, which every table states."""
        folds, probes = [0], self.tested.pictures(self.split.probes)
        with suppress(MissingSetError):  # Methods that learn nothing run without it.
            folds = list(self.training.folds("train").values()) or folds
        gallery = self.split.gallery and self.design.recognisers
        return {
            "training": [min(folds), max(folds)],
            "folds": len(folds),
            "mirrored": self.design.mirror,
            "probes": len(probes),
            "people": len({picture.subject for picture in probes}),
            "gallery": len(self.tested.pictures(self.split.gallery)) if gallery else 0,
            "masked": self.design.frame == "shape_free",
        }

    def eye_distance(self, scale: float) -> float | None:
        """Return the pixels between a small probe's eyes, if they are known."""
        large = self.tested.eye_distance
        large = shapefree.EYE_DISTANCE if self.design.frame == "shape_free" else large
        return large / scale if large and not self.split.small_already else None

    def shape(self, dataset: DatasetPlanner, scale: float) -> Shape:
        return dataset.shape_in(self._view_but(side=self.split.large_side(scale)))

    def training_count(self, extra: bool) -> int:
        """Return the faces of the smallest fold, with those of `extra_train` if asked."""
        roles = ["train", "extra_train"] if extra else ["train"]
        self._used |= dict.fromkeys(roles, self.training)
        folds = sum(map(self.training.folds, roles), Counter[int]())
        return min(folds.values(), default=0) * (1 + self.design.mirror)

    def originals(self, capture: Capture | None = None) -> Job:
        """Return the large probes, in the frame that the landmarks of `capture` give them."""
        view = self._view_but(rescale=not self.split.small_already)
        return self._faces(self.tested, self.split.probes, view, capture)

    def probes(self, capture: Capture) -> Job:
        """Return the small probes."""
        return self.small(self.originals(capture), capture)

    def photographs(self) -> Job:
        return self._faces(self.tested, self.split.probes, self._view_but(side=PHOTOGRAPH_SIDE))

    def gallery(self) -> Job:
        return self._faces(self.tested, self.split.gallery, self._view)

    def examples(self) -> Job:
        return self._faces(self.training, "extra_train", self._view)

    def train(self, capture: Capture, warped: bool = False, role: str = "train") -> Job:
        """Return the training faces, at the size to which the probes are upscaled."""
        side = WARPED_SIDE if warped else self.split.large_side(capture.scale)
        view = self._view_but(side=side, mirror=self.design.mirror)
        return self._faces(self.training, role, view, capture)

    def validation(self, capture: Capture) -> Job | None:
        """Return faces to tune on. Those that are being scored cannot also do that."""
        role = "validation_probe"
        if self.split.probes == role or not self.training.pictures(role):
            return None
        view = self._view_but(side=self.split.large_side(capture.scale))
        return self._faces(self.training, role, view, capture)

    def small(self, faces: Job, capture: Capture) -> Job:
        settings = {
            "degradation": capture.degradation.plain(),
            "occlusion": capture.occlusion,
            "large_side": self.split.small_already and self.split.large_side(capture.scale),
        }
        return self.jobs.add("degrade", tag(self.tested.name, capture), settings, {"faces": faces})

    def _faces(
        self, dataset: DatasetPlanner, role: str, view: View, capture: Capture | None = None
    ) -> Job:
        self._used[role] = dataset
        if capture is None:
            return dataset.faces(role, view)
        if self.design.landmarks == "original":
            error = capture.landmark_error
            return dataset.faces(role, view.but(landmark_error=error) if error else view)
        if capture.landmark_error or capture.occlusion != "none":
            raise InputError("landmarks=small cannot be combined with landmark_error or occlusion")
        view = view.but(side=PHOTOGRAPH_SIDE)
        return self.jobs.add(
            "locate",
            tag(f"{dataset.name}-{role}", capture),
            {"degradation": capture.degradation.plain()},
            {
                "photographs": self._faces(dataset, role, view),
                "train": self._faces(self.training, "train", view.but(mirror=self.design.mirror)),
            },
        )


def tag(name: str, capture: Capture | None) -> str:
    """Return the readable start of a job's folder."""
    return f"{name}-x{capture.scale:.3g}" if capture else name
