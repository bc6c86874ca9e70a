"""Giving an estimate back the part of the small face that it does not explain."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from facesr.arrays import Array, Arrays
from facesr.imaging.occlusion import inpaint
from facesr.imaging.resize import resample
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.capture import shrinking_matrices

# The distance, in large pixels, over which the correlation of an estimate's errors falls by e.
CORRELATION_LENGTH = 20
NOISE_RATIOS, TUNING_FACES = 10 ** np.arange(-8, 3, 0.5), 24
# With this many training faces, about half of the detail that a method adds is theirs alone.
HALF_TRUSTED_FACES = 20
PREFIX = "consistency/"  # Starts the names of its arrays in a model.


@dataclass(frozen=True, eq=False)
class Consistency:
    """Corrects estimates of large faces so that they shrink back to their small ones.

    The residual is the small face less the shrunk estimate. A Wiener filter turns it into the
    estimate's most probable error, given that this is smooth and the small face has white noise.
    What the small face shows thus comes from it, and only finer detail from the estimate.
    """

    rows: Array  # (h, H): with `columns`, (w, W), the matrices that shrink a face.
    columns: Array
    noise_ratio: float  # The variance of the noise over that of the error.
    trust: float  # The share of the estimate's detail that is kept.

    @classmethod
    def learn(cls, training: Pairs, task: Task) -> "Consistency":
        """Take the noise ratio that best restores the training faces from their mean face."""
        trust = len(training) / (len(training) + HALF_TRUSTED_FACES)
        exact = cls(*shrinking_matrices(training, task), noise_ratio=0, trust=trust)
        pairs = training.at_most(TUNING_FACES)
        # Rounded, since a filter for exact faces would magnify the rounding of any others.
        residuals = pairs.low.round() - exact._shrink(pairs.mean_face[None])
        wanted = pairs.high - pairs.mean_face

        def error(noise_ratio: float) -> float:
            return np.sum((exact._filter(residuals, noise_ratio) - wanted) ** 2, where=pairs.inside)

        return replace(exact, noise_ratio=min(NOISE_RATIOS, key=error))

    @classmethod
    def stored_in(cls, arrays: Arrays) -> "Consistency | None":
        """Return the one that a model holds, if any."""
        if not any(name.startswith(PREFIX) for name in arrays):
            return None
        rows, columns, noise_ratio, trust = (arrays[PREFIX + field.name] for field in fields(cls))
        return cls(rows, columns, float(noise_ratio), float(trust))

    def arrays(self) -> Arrays:
        return {PREFIX + field.name: np.array(getattr(self, field.name)) for field in fields(self)}

    def __call__(self, faces: Array, low: Array, hidden: Array | None = None) -> Array:
        """Correct (n, H, W) `faces` by (n, h, w) `low`, apart from its (h, w) `hidden` pixels."""
        brightness = low.mean(axis=(1, 2), keepdims=True)
        faces = brightness + self.trust * (faces - brightness)
        residuals = low - self._shrink(faces)
        if hidden is not None:
            residuals = inpaint(residuals, hidden)
        return faces + self._filter(residuals, self.noise_ratio)

    def _shrink(self, faces: Array) -> Array:
        return resample(faces, self.rows, self.columns)

    def _filter(self, residuals: Array, noise_ratio: float) -> Array:
        variances, analysis, synthesis = zip(*self._axes, strict=True)
        components = resample(residuals, *analysis) / (np.outer(*variances) + noise_ratio)
        return resample(components, *synthesis)

    @cached_property
    def _axes(self) -> list[tuple[Array, Array, Array]]:
        """For each axis: the variances of the residual's independent components, the matrix from
        small pixels to those components, and the one from them to large pixels.
        """
        axes = []
        for shrink in (self.rows, self.columns):
            places = np.arange(shrink.shape[1])
            covariance = np.exp(-np.abs(places[:, None] - places) / CORRELATION_LENGTH)
            variances, vectors = np.linalg.eigh(shrink @ covariance @ shrink.T)
            axes.append((variances.clip(0), vectors.T, covariance @ shrink.T @ vectors))
        return axes
