"""Upscaling one face from its own pixels, with a method fitted for that face."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from facesr.arrays import Array, Shape
from facesr.enhancing.corruption import Corruption
from facesr.enhancing.options import Options
from facesr.enhancing.preparing import training_faces
from facesr.enhancing.tiles import TILE, in_tiles
from facesr.enhancing.training import TrainingFaces
from facesr.errors import InputError, about
from facesr.imaging.colour import luma
from facesr.imaging.degradation import Degradation
from facesr.imaging.occlusion import inpaint
from facesr.imaging.points import Points
from facesr.imaging.reading import Quantisation
from facesr.imaging.registration import EYE_DISTANCE
from facesr.methods import METHODS
from facesr.methods.framework.base import Method
from facesr.methods.framework.model import Model, fit
from facesr.methods.framework.task import Pairs, Task
from facesr.plugins import include

# Of a face with more pixels between the eyes, training faces know no more than its kind of texture.
LARGEST_ALIGNED = 32
# The deviation, in small pixels, of each training point. Clicks are no better, and faces differ.
JITTER = 0.5
MOST_TILED_SCALE = 4  # A tile then spans a whole training face.

Fitted = tuple[Model, Model | None]


@dataclass(frozen=True, eq=False)
class SmallFace:
    """The (h, w) part of the input around one face, as it is to be upscaled."""

    pixels: Array  # (h, w) or (h, w, 3) bytes.
    points: Points  # In this part's pixels.
    inside: Array  # (h, w): True on the pixels that are surely face, and not hidden.
    hidden: Array  # (h, w): True under the user's mask.
    corruption: Corruption

    @property
    def shape(self) -> Shape:
        return self.hidden.shape


class Upscaled(NamedTuple):
    """A `SmallFace` at (H, W), a whole multiple of its size, which may not be the scale asked."""

    pixels: Array  # (H, W) or (H, W, 3), from 0 to 255.
    uncertainty: Array | None  # (H, W), in grey levels.
    training: str  # How the method was fitted.


class FaceUpscaler:
    """Fits the chosen method for each `SmallFace` that it is called with, and upscales that face.

    A small face gets a dictionary that is aligned to it. A large face, or a method to which
    positions do not matter, is worked in tiles.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        source, self._settings = options.chosen
        self.name, *others = include(source)
        if others:
            raise InputError(f"{source} defines {self.name} and {others[0]}; give a file with one")
        self.method = METHODS.create(self.name, **self._settings)
        with about(f"method {self.name}"):
            self.method.check_installed()
        self.training: TrainingFaces | None = None
        if self.method.learns():
            self.training = training_faces(options.faces)
        self._tile_models: dict[Any, Fitted] = {}

    def __call__(self, face: SmallFace) -> Upscaled:
        scale = math.ceil(self.options.scale)
        if self.training is None:
            task = self._task(face.corruption.noise, scale, face.shape)
            with about(f"method {self.name}"):
                self.method.check_task(task)
            model = Model(self.name, self.method, task, {})
            return Upscaled(model.upscale(face.pixels[None], face.hidden)[0], None, "not fitted")
        if self.method.generic or face.points.size > LARGEST_ALIGNED:
            scale = min(scale, MOST_TILED_SCALE) if self.method.generic else 2
            return self._tiled(face, self.training, scale)
        return self._aligned(face, self.training)

    def _task(self, noise: float, scale: int, shape: Shape) -> Task:
        degradation = Degradation(scale, blur=self.options.blur, noise=noise)
        return Task(degradation=degradation, shape=(shape[0] * scale, shape[1] * scale))

    def _fit(
        self, training: TrainingFaces, pairs: Pairs, task: Task, hidden: Array | None = None
    ) -> Fitted:
        """Return the model and, if asked, a twin that has people to spare for its uncertainty."""
        model = fit(self.name, pairs, task.degradation, **self._settings)
        if not self.options.uncertainty:
            return model, None
        spare = training.held_out(len(pairs))
        twin = fit(self.name, pairs[~spare], task.degradation, **self._settings)
        return model, twin.calibrated(pairs[spare], hidden)

    def _aligned(self, face: SmallFace, training: TrainingFaces) -> Upscaled:
        """Fit on faces warped to this one (LM-CSS, section V), at the detail that they hold."""
        scale = max(round(EYE_DISTANCE / face.points.size), 2)
        task = self._task(face.corruption.noise, scale, face.shape)
        pairs = training.dictionary.pairs(
            face.points,
            face.corruption.added_to(task.degradation),
            task.shape,
            jitter=JITTER * EYE_DISTANCE / face.points.size,
            adjust=partial(_exposed_like, face, task.degradation),
        )
        # A method that cannot leave hidden pixels out learns what such a gap tends to hold.
        if face.hidden.any() and type(self.method).upscale_masked is Method.upscale_masked:
            pairs = Pairs(pairs.large, inpaint(pairs.small, face.hidden))
        model, twin = self._fit(training, pairs, task, face.hidden)
        given = face.pixels[None], face.hidden
        widths = _widths(twin, *given)[0] if twin else None
        return Upscaled(model.upscale(*given)[0], widths, "warped to the face")

    def _tiled(self, face: SmallFace, training: TrainingFaces, scale: int) -> Upscaled:
        """Fit on parts of the training faces as they are, and apply that all over the face."""
        # Tiles start where JPEG's blocks do, so that every tile was compressed alike.
        blocks, noise = face.corruption.quantisation, round(face.corruption.noise)
        top, left = (8 + -at % 8 for at in (blocks.corner if blocks else (0, 0)))
        # Fitting may be slow, so pictures that are alike share a fit.
        if (key := (scale, noise, blocks and blocks.steps.tobytes())) not in self._tile_models:
            task = self._task(noise, scale, (TILE, TILE))
            corruption = Corruption(noise, blocks and Quantisation(blocks.steps, (0, 0)))
            large, capture = training.parts(task.shape[0]), corruption.added_to(task.degradation)
            pairs = Pairs(large, capture(large), capture=capture)
            self._tile_models = dict([*self._tile_models.items()][-3:])  # Models are large.
            self._tile_models[key] = self._fit(training, pairs, task)
        model, twin = self._tile_models[key]
        where, grey = (scale, face.hidden, (top, left)), luma(face.pixels[None])[0]
        widths = in_tiles(partial(_widths, twin), grey, *where) if twin else None
        return Upscaled(in_tiles(model.upscale, face.pixels, *where), widths, "tiles")


def _widths(model: Model, low: Array, hidden: Array) -> Array:
    return model.upscale_with_uncertainty(low, hidden)[1]


def _exposed_like(face: SmallFace, degradation: Degradation, large: Array) -> Array:
    """Give (n, H, W) training faces the brightness and contrast that `face` has, once shrunk.

    Noise and JPEG do more harm to a dim face.
    """
    exposed = large.astype(np.float32)  # Half the memory, and precise enough for these statistics.
    rows, columns = (degradation.matrix(length).astype(np.float32) for length in large.shape[1:])
    found = (rows @ exposed @ columns.T)[:, face.inside]
    wanted = luma(face.pixels[None])[0, face.inside]
    gain = float(wanted.std() / max(found.std(axis=1).mean(), 1))
    exposed *= gain
    exposed += (wanted.mean() - gain * found.mean(axis=1)[:, None, None]).astype(np.float32)
    return exposed.clip(0, 255, out=exposed)
