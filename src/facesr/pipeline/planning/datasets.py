"""Planning the jobs that turn a dataset's pictures into registered faces."""

from collections import Counter
from functools import cache, cached_property
from pathlib import Path

from facesr.arrays import Shape
from facesr.datasets import DATASETS
from facesr.datasets.base import Picture, checksum, checksum_of, refuse_another_edition
from facesr.datasets.views import View
from facesr.errors import InputError
from facesr.imaging import shapefree
from facesr.imaging.generic_face import TABLE
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.planning.jobs import Job, Jobs
from facesr.provenance.digests import digest
from facesr.provenance.files import content_digests


class EmptyRoleError(InputError):
    """A dataset has no pictures in a role that is asked for."""


class DatasetPlanner:
    """Plans one dataset's jobs. A role is listed only on demand, as some may not be on disk."""

    def __init__(self, choice: Values, data: Path, jobs: Jobs, fold: int | None = None) -> None:
        """`choice` has the dataset's name and settings. With a `fold`, the others are left out."""
        settings = dict(choice)
        self.name = settings.pop("name", None)
        self.dataset = DATASETS.create(self.name, **settings)
        self._choice, self._data, self._jobs, self._fold = choice, data, jobs, fold
        self.pictures, self.folds = cache(self._list_pictures), cache(self._count_folds)
        self.faces, self._stamp = cache(self._register), cache(self._stamp_pictures)

    @cached_property
    def first_fold(self) -> "DatasetPlanner":
        """The dataset as another's training set, of which one model is made."""
        has_folds = hasattr(self.dataset, "folds")
        return DatasetPlanner(self._choice, self._data, self._jobs, 0) if has_folds else self

    def _list_pictures(self, role: str) -> list[Picture]:
        return [p for p in self.dataset.pictures(self._data, role) if self._fold in (None, p.fold)]

    def _count_folds(self, role: str) -> Counter[int]:
        return Counter(picture.fold for picture in self.pictures(role))

    def missing_sets(self) -> list[str]:
        return self.dataset.missing_sets(self._data)

    def shape_in(self, view: View) -> Shape:
        if view.side:
            return view.side, view.side
        return shapefree.SHAPE if view.frame == "shape_free" else self._shape

    @cached_property
    def _shape(self) -> Shape:
        return self.dataset.frame_shape(self._data)

    @cached_property
    def eye_distance(self) -> float | None:
        return self.dataset.frame_eye_distance(self._data)

    def listings(self) -> Values:
        return self.dataset.listings(self._data)

    def _register(self, role: str, view: View) -> Job:
        """Return the job that registers a role's pictures, and depends on no others."""
        if self.dataset.registered_already and view != View():
            raise InputError(
                f"dataset {self.name} is registered already and has no landmarks, which frame, "
                "mirror, landmark_error and faces in their own pose all need"
            )
        settings = {"dataset": self.name, "settings": self.dataset.plain()}
        uses = [type(self.dataset)]
        return self._jobs.add(
            "register",
            f"{self.name}-{role}",
            settings | {"role": role, "view": view.plain(), "fold": self._fold},
            {"ready": self._jobs.add("get_dataset", self.name, settings, uses=uses)},
            uses,
            stamp=[self._stamp(role), view.frame == "shape_free" and checksum(TABLE)],
        )

    def _stamp_pictures(self, role: str) -> str:
        """Return what tells one state of a role from another, even before it is downloaded."""
        if not (pictures := self.pictures(role)):
            hint = "; to score quality alone, set recognisers=[]" * role.endswith("gallery")
            where = f" (the data folder is {self._data})" * (self.dataset.built_in and not hint)
            raise EmptyRoleError(
                f"dataset {self.name} has no pictures in the role {role}{where}{hint}"
            )
        contents = [picture.pinned for picture in pictures]
        if not self.dataset.awaits_download(self._data):
            found = content_digests(picture.path for picture in pictures)
            # For a file that cannot be read, `checksum` says why.
            contents = [
                content or checksum(p.path) for p, content in zip(pictures, found, strict=True)
            ]
        refuse_another_edition(pictures, contents)
        if self.dataset.registered_already:  # Deep recognisers go back to the files.
            contents += [str(picture.path) for picture in pictures]
        return digest(
            [[p.name, p.subject, p.fold, p.group, _points(p)] for p in pictures], contents
        )


def _points(picture: Picture) -> str | None:
    marks = picture.landmarks
    return None if marks is None else checksum_of(marks.astype(float).tobytes())
