"""A method's settings, with their lists multiplied out."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from facesr.errors import InputError, about, unknown
from facesr.methods import METHODS
from facesr.methods.framework.base import Method
from facesr.pipeline.configuration.conditions import Values, combinations
from facesr.settings import Settings


class Variant(NamedTuple):
    """A method with one value for each setting."""

    name: str
    method: Method
    chosen: Values  # The settings that the configuration names, which label its rows.
    extra: Values  # What else sets it apart.

    @property
    def title(self) -> str:
        return vars(type(self.method)).get("title", self.name)  # Not that of a parent.

    @property
    def train_faces(self) -> int | None:
        """How many training faces it is given, if not all."""
        return None if (count := self.extra["train_faces"]) == "all" else count

    def with_dictionary(self, kind: str) -> "Variant":
        extra = {"dictionary": kind}
        return self._replace(chosen=self.chosen | extra, extra=self.extra | extra)


def variants(
    name: str, settings: Values, training_faces: Callable[[bool], int], exact: Collection[str]
) -> list[Variant]:
    """Return the method once for each combination of the values that its settings list.

    A setting that counts training faces may be `all`. One above their number becomes `all`,
    so that an experiment suits any dataset, unless it is `exact`: then it is refused.
    """
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    learns = METHODS[name].learns()
    with about(f"method {name}"):
        points = combinations(settings)
        points = [point | _Change(each=point.pop("each", {})).each for point in points]
    found = (_variant(name, point, training_faces if learns else None, exact) for point in points)
    return list({repr((each.method, each.extra)): each for each in found}.values())


class _More(Settings):
    extra_train: bool = False


class _Change(Settings):
    each: Values


def _variant(
    name: str, point: Values, available: Callable[[bool], int] | None, exact: Collection[str]
) -> Variant:
    kind, counts = METHODS[name], dict[str, Any]()
    with about(f"method {name}"):
        more = _More(extra_train=point.pop("extra_train", False) if available else False)
        faces = available(more.extra_train) if available else 0
        if more.extra_train and "train_faces" in point:
            raise InputError("extra_train adds to all the training faces; leave out train_faces")
        for key in filter(point.__contains__, ["train_faces", *kind.face_counts] if faces else []):
            counts[key] = _count(key, point.pop(key), faces, key in exact)
            if key != "train_faces":
                point[key] = faces if counts[key] == "all" else counts[key]
            elif counts[key] != "all":
                faces = counts[key]
    method = METHODS.create(name, **point)
    chosen = method.model_dump(mode="json", include={*point, *kind.stated}) | counts
    if (share := counts.get("train_faces", "all")) == "all":
        chosen.pop("train_faces", None)
    chosen |= more.model_dump(exclude_defaults=True)
    return Variant(name, method, chosen, {"train_faces": share} | more.plain())


def _count(key: str, value: Any, faces: int, exact: bool) -> int | str:
    if value == "all":
        return value
    if not str(value).isdecimal() or not int(value):
        raise InputError(f"{key}={value}: should be a whole number above 0, or all")
    if int(value) > faces and exact:
        raise InputError(f"{key}={value}: there are only {faces} training faces")
    return int(value) if int(value) <= faces else "all"
