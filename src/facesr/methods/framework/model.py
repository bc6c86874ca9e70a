"""A fitted method: fitting, upscaling in grey or colour, and the saved form."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from facesr.arrays import (
    METHOD_CHUNK,
    Array,
    Arrays,
    Shape,
    as_faces,
    check_same_scale,
    in_chunks,
    thinning,
)
from facesr.errors import InputError, about
from facesr.imaging.colour import chroma, luma
from facesr.imaging.degradation import Degradation
from facesr.imaging.occlusion import inpaint
from facesr.methods import CONVENTIONS, METHODS
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.framework.uncertainty import MOST_PIXELS, calibrate, half_widths
from facesr.settings import Settings
from facesr.storage import RESERVED_NAMES, PathLike, load_archive, save_archive

FORMAT, VERSION = "facesr model", 1
# Colour and uncertainty are fastest on as many pixels as fit the processor's cache.
CACHED_PIXELS = 50_000
CALIBRATION = "calibration/"  # Starts the names of those arrays in a file.


class _Part(NamedTuple):
    """A few faces of a batch, as the method leaves them."""

    numbers: Array
    seen: Array  # The small faces, with what is hidden filled in.
    large: Array  # Luma, not yet clipped.


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted method, as `fit` and `load` return it.

    It upscales faces of one size, `task.low_shape`, to `task.shape`. `arrays` are what the method
    learnt, and `calibration` what `calibrated` learnt about its errors. The method sees only luma:
    the model checks the faces, fills in what is hidden, adds the colour and clips the result.
    """

    name: str
    method: Method
    task: Task
    arrays: Arrays = field(repr=False)
    calibration: Arrays = field(repr=False, default_factory=dict)
    file: PathLike | None = field(repr=False, default=None)  # That it was loaded from.

    def upscale(self, low: ArrayLike, mask: ArrayLike | None = None) -> Array:
        """Return the large version of (n, h, w) or (n, h, w, 3) faces, as floats from 0 to 255.

        `mask` is True where something hides the face, and what lies there has no effect. It has
        the small or the large shape, and is one for all faces or one for each.
        """
        low = self._checked(low)
        faces = np.empty((len(low), *self.task.shape, *low.shape[3:]))
        for part in self._parts(low, mask):
            faces[part.numbers] = self._finished(part)
        return faces

    def upscale_with_uncertainty(
        self, low: ArrayLike, mask: ArrayLike | None = None
    ) -> tuple[Array, Array]:
        """Also return (n, H, W) distances from the result's luma that hold 90% of true pixels."""
        if not self.calibration:
            raise InputError("this needs model.calibrated(faces), with faces of other people")
        low = self._checked(low)
        widths = np.empty((len(low), *self.task.shape))
        faces = np.empty(widths.shape + low.shape[3:])
        for part in self._parts(low, mask):
            faces[part.numbers] = self._finished(part)
            grey = part.large.clip(0, 255), luma(part.seen)
            with self._blaming_the_file():
                widths[part.numbers] = half_widths(self.calibration, *grey, self.task)
        return faces, widths

    def calibrated(
        self,
        faces: ArrayLike | Pairs,
        mask: ArrayLike | None = None,
        region: ArrayLike | None = None,
    ) -> "Model":
        """Return the model with an uncertainty, learnt on large faces of other people."""
        pairs = _pairs(faces, self.task.degradation, region, "calibration faces", self.task.shape)
        kept = thinning(len(pairs), math.ceil(MOST_PIXELS / math.prod(self.task.shape)))
        if mask is not None and np.shape(mask)[:-2] == (len(pairs),):
            mask = np.asarray(mask)[kept]
        pairs = pairs[kept]
        results, seen = np.empty(pairs.high.shape), np.empty(pairs.low.shape)
        for part in self._parts(pairs.low, mask):
            results[part.numbers], seen[part.numbers] = self._finished(part), part.seen
        return replace(self, calibration=calibrate(results, seen, pairs, self.task))

    def _checked(self, low: ArrayLike) -> Array:
        low = as_faces(low, "small faces")
        if low.shape[1:3] != self.task.low_shape:
            raise InputError(
                f"this model takes faces of shape {self.task.low_shape}, not {low.shape[1:3]}"
            )
        return low

    def _parts(self, low: Array, mask: ArrayLike | None) -> Iterator[_Part]:
        few = math.ceil(CACHED_PIXELS / math.prod(self.task.shape))
        for hidden, alike in self._by_mask(mask, len(low)):
            for chunk in in_chunks(alike, METHOD_CHUNK):
                seen = inpaint(low[chunk], hidden) if hidden.any() else low[chunk]
                large = self._apply(luma(seen), hidden)
                yield from map(_Part, *(in_chunks(each, few) for each in (chunk, seen, large)))

    def _finished(self, part: _Part) -> Array:
        if part.seen.ndim == 3:
            return part.large.clip(0, 255)
        return (part.large[..., None] + self.task.interpolate(chroma(part.seen))).clip(0, 255)

    def _apply(self, low: Array, hidden: Array) -> Array:
        with self._blaming_the_file():
            if hidden.any():
                large = self.method.upscale_masked(self.arrays, low, hidden, self.task)
            else:
                large = self.method.upscale(self.arrays, low, self.task)
        if np.shape(large) != (expected := (len(low), *self.task.shape)):
            raise InputError(f"method {self.name} returned shape {np.shape(large)}, not {expected}")
        if (large := np.asarray(large)).dtype.kind not in "uif":
            raise InputError(f"method {self.name} returned values of type {large.dtype}")
        if not np.isfinite(large).all():
            raise InputError(f"method {self.name} returned NaN or infinite values")
        check_same_scale(large, low, f"results of method {self.name}")
        return large

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        """A file whose header was edited may open, and yet not suit its own arrays."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            # A custom method's author needs the traceback, as the fault is more likely the code's.
            if self.file is None or not type(self.method).__module__.startswith("facesr."):
                raise
            cause = f"{type(error).__name__}: {error}"
            raise InputError(
                f"{self.file}: damaged: its arrays do not suit its settings ({cause})"
            ) from error

    def _by_mask(self, mask: ArrayLike | None, count: int) -> list[tuple[Array, Array]]:
        """Return each distinct mask of the small faces, with the numbers of those that have it."""
        small, large = self.task.low_shape, self.task.shape
        masks = np.zeros(small, bool) if mask is None else np.asarray(mask, bool)
        if masks.shape[-2:] not in (small, large) or masks.shape[:-2] not in ((), (count,)):
            raise InputError(
                f"the mask should have shape {small} or {large}, once or for each of the "
                f"{count} faces, not {masks.shape}"
            )
        masks = masks.reshape(-1, *masks.shape[-2:])
        if masks.shape[1:] != small:
            masks = self.task.degradation.hides(masks)
        if masks.all(axis=(1, 2)).any():
            raise InputError("the mask leaves no pixel of the small face")
        if len(masks) == 1:
            return [(masks[0], np.arange(count))]
        distinct, kinds = np.unique(masks, axis=0, return_inverse=True)
        return [(each, np.flatnonzero(kinds == i)) for i, each in enumerate(distinct)]

    def save(self, path: PathLike) -> None:
        arrays = self.arrays | {CALIBRATION + key: a for key, a in self.calibration.items()}
        header = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.name,
            "settings": self.method.plain(),
            "conventions": self.task.conventions,
            "task": self.task.plain(),
            "shapes": _shapes(arrays),
        }
        save_archive(path, header, arrays)


def fit(
    name: str,
    train: ArrayLike | Pairs,
    degradation: Degradation,
    *,
    validation: ArrayLike | Pairs | None = None,
    region: ArrayLike | None = None,
    conventions: str = "corrected",
    **settings: Any,
) -> Model:
    """Fit the method called `name` to undo `degradation` on faces like `train`.

    `train` and `validation` are registered faces, (n, H, W) or (n, H, W, 3), from 0 to 255.
    They may be memory-mapped, or be `Pairs` if their small versions were made some other way.
    `region`, (H, W), is True on the pixels that matter, if not all do.
    A method that tunes itself does so on `validation`, or else holds out some of `train`.
    `conventions="released"` reproduces the quirks of the LM-CSS authors' code.
    """
    method = METHODS.create(name, **settings)
    if not isinstance(degradation, Degradation):
        raise InputError(f"expected a Degradation, such as Degradation(scale=4): {degradation!r}")
    training, held_out = _pairs(train, degradation, region, "training faces"), None
    task = CONVENTIONS.create(conventions, degradation=degradation, shape=training.large.shape[1:3])
    if validation is not None:
        held_out = _pairs(validation, degradation, training.region, "validation faces", task.shape)
    with about(f"method {name}"):
        method.check_installed()
        method.check_training(len(training), task)
        method.check_task(task)
        return Model(name, method, task, _storable(method.fit(training, held_out, task)))


def load(path: PathLike) -> Model:
    """Read a model that `Model.save` wrote."""
    header, arrays = load_archive(path)
    with about(path):
        if header.get("format") != FORMAT:
            raise InputError("not a facesr model")
        if isinstance(version := header.get("version"), int) and version > VERSION:
            raise InputError(f"model format {version} needs a newer facesr")
        try:
            stated = _Header(**header)
        except (InputError, TypeError) as error:  # The latter from a degradation with no scale.
            raise InputError(f"damaged: {error}") from None
        if stated.shapes != _shapes(arrays):
            raise InputError("damaged: its arrays are not those that were saved")
        method = METHODS.create(stated.method, **stated.settings)
        method.check_installed()
        task = CONVENTIONS.create(stated.conventions, **dict(stated.task))
    names = [name for name in arrays if name.startswith(CALIBRATION)]
    calibration = {name.removeprefix(CALIBRATION): arrays.pop(name) for name in names}
    return Model(stated.method, method, task, arrays, calibration, path)


class _Header(Settings):
    """What a model's file says about its arrays. docs/python.md describes the format."""

    format: str
    version: Literal[1]
    method: str
    settings: dict[str, Any]
    conventions: str
    task: Task
    shapes: dict[str, list[int]]


def _shapes(arrays: Arrays) -> dict[str, list[int]]:
    return {name: list(np.shape(array)) for name, array in arrays.items()}


def _pairs(
    faces: ArrayLike | Pairs,
    degradation: Degradation,
    region: ArrayLike | None,
    what: str,
    wanted: Shape | None = None,
) -> Pairs:
    large = as_faces(faces.large if isinstance(faces, Pairs) else faces, what)
    if not len(large):
        raise InputError(f"there are no {what}")
    if (shape := large.shape[1:3]) != (wanted or shape):
        raise InputError(f"the {what} must have the training faces' shape, {wanted}, not {shape}")
    # Colour faces shrink in colour, as the probes did, so both have the same rounding noise.
    small = (
        as_faces(faces.small, f"small {what}") if isinstance(faces, Pairs) else degradation(large)
    )
    if small.shape[:3] != (expected := (len(large), *degradation.low_shape(shape))):
        raise InputError(f"the small {what} should have shape {expected}, not {small.shape[:3]}")
    if isinstance(faces, Pairs):
        check_same_scale(small, large, f"small {what}")
        check_same_scale(large, small, what)
        region = faces.region if region is None else region
    inside = None if region is None else np.asarray(region, bool)
    if inside is not None and (inside.shape != shape or not inside.any()):
        raise InputError(f"the region should have the shape of the {what}, {shape}, and some True")
    return Pairs(large, small, inside, faces.capture if isinstance(faces, Pairs) else degradation)


def _storable(arrays: Any) -> Arrays:
    """Refuse what a model file could hold only as a pickle."""
    if not isinstance(arrays, dict) or any(np.asarray(a).dtype == object for a in arrays.values()):
        raise InputError("fit should return a dict of arrays of numbers")
    if taken := arrays.keys() & RESERVED_NAMES:
        raise InputError(f"a model's file has another use for the name '{taken.pop()}'")
    return arrays
