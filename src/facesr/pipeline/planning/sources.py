"""Planning the jobs that turn a dataset's pictures into registered faces."""

import math
from collections import Counter
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from facesr.arrays import Shape
from facesr.datasets import DATASETS
from facesr.datasets.base import Picture, checksum, checksum_of, refuse_another_edition
from facesr.datasets.views import View
from facesr.errors import InputError
from facesr.imaging import shapefree
from facesr.imaging.generic_face import TABLE
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.fingerprint import digest
from facesr.pipeline.planning.jobs import Job, Jobs, Size

# Every result builds on registered faces, so an upgrade of one of these outdates them all.
NUMERICAL_LIBRARIES = ("numba", "numpy", "pillow", "scikit-image", "scikit-learn", "scipy")


class EmptyRoleError(InputError):
    """A dataset has no pictures in a role that is asked for."""


class Source:
    """A dataset whose roles are listed only when asked for, since some may not be on disk."""

    def __init__(self, choice: Values, data: Path, jobs: Jobs) -> None:
        settings = dict(choice)
        self.name = settings.pop("name", None)
        self.dataset = DATASETS.create(self.name, **settings)
        self._data, self._jobs = data, jobs
        self._pictures: dict[str, list[Picture]] = {}
        self._faces: dict[tuple[str, View], Job] = {}
        self._stamps: dict[str, str] = {}
        self.folds = cache(self._count_folds)

    def pictures(self, role: str) -> list[Picture]:
        if role not in self._pictures:
            self._pictures[role] = self.dataset.pictures(self._data, role)
        return self._pictures[role]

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

    def faces(self, role: str, view: View) -> Job:
        """Return the job that registers a role's pictures, and depends on no others."""
        if self.dataset.registered_already and view != View():
            raise InputError(
                f"dataset {self.name} is registered already and has no landmarks, which frame, "
                "mirror, landmark_error and faces in their own pose all need"
            )
        if (role, view) not in self._faces:
            settings = {"dataset": self.name, "settings": self.dataset.plain()}
            uses = [type(self.dataset).__module__]
            self._faces[role, view] = self._jobs.add(
                "register",
                f"{self.name}-{role}",
                settings | {"role": role, "view": view.plain()},
                {"ready": self._jobs.add("get_dataset", self.name, settings, uses=uses)},
                uses,
                stamp=[self._stamp(role), view.frame == "shape_free" and checksum(TABLE)],
                size=self._size(role, view),
            )
        return self._faces[role, view]

    def _size(self, role: str, view: View) -> Size:
        return Size(
            faces=len(self.pictures(role)) * (1 + view.mirror),
            pixels=math.prod(self.shape_in(view)),
            planes=1 if view.frame == "shape_free" else 3,
            folds=len(self.folds(role)),
        )

    def _stamp(self, role: str) -> str:
        if role not in self._stamps:
            if not self.pictures(role):
                hint = "; to score quality alone, set recognisers=[]" * role.endswith("gallery")
                raise EmptyRoleError(
                    f"dataset {self.name} has no pictures in the role {role}{hint}"
                )
            coming = self.dataset.awaits_download(self._data)
            stamps = [_stamp(picture, coming) for picture in self.pictures(role)]
            refuse_another_edition(self.pictures(role), [stamp[-1] for stamp in stamps])
            self._stamps[role] = digest(stamps, _versions())
        return self._stamps[role]


@cache
def _versions() -> list[str]:
    return [version(name) for name in NUMERICAL_LIBRARIES]


def _stamp(picture: Picture, coming: bool) -> list[Any]:
    """Return what tells one state of a picture from another, even before it is downloaded."""
    marks = picture.landmarks
    points = None if marks is None else checksum_of(marks.astype(float).tobytes())
    content: Any
    if coming:
        content = picture.pinned
    elif picture.pinned or not picture.path.is_file():
        content = checksum(picture.path)
    else:  # The licensed sets are too large to read on every run.
        content = (picture.path.stat().st_size, picture.path.stat().st_mtime_ns)
    return [picture.name, picture.subject, picture.fold, picture.group, points, content]
