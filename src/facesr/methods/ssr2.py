from collections.abc import Mapping
from typing import Literal, Self, get_args

import numpy as np
import scipy
from pydantic import Field, model_validator

from facesr.arrays import Array, Arrays, chunk_slices
from facesr.errors import InputError
from facesr.methods.framework.safeguards import SafeguardedMethod
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.parts.pyramids import level_masks, observed_level, pyramid_rows
from facesr.solvers.pca import streamed_axes
from facesr.solvers.recovery import Recovery, Solver

Prior = Literal["l1", "l2", "spectral"]
# Penalties are tried from the largest down, until this many in a row have failed to do better.
PENALTIES = 2.0 ** np.arange(16, -25, -1)
L1_PENALTIES, PATIENCE = 2.0 ** np.arange(16, -13, -1), 2
# Summing only the atoms in use is faster than a dense product up to this many uses of each.
SPARSE_USES = 2


class SSR2(SafeguardedMethod):
    """Sparse signal recovery for super-resolution (Abiantun, Juefei-Xu, Prabhu and Savvides).

    One SVD dictionary spans whole Gaussian pyramids. A small face is a pyramid with all but one
    level missing: the code that explains the pixels that were seen gives all the others.
    """

    title = "SSR2"
    upscale_only = ("prior", "penalty", "misfit", "solver")
    validates = True

    prior: Prior = Field(
        "l1", description="on the code: l1; l2; or spectral, l2 weighted by the singular values"
    )
    penalty: float | None = Field(
        None, ge=0, description="weight of the prior; by default the best on validation faces"
    )
    misfit: float | None = Field(
        None, gt=0, description="in place of an l1 penalty, the RMS error allowed in the small face"
    )
    solver: Solver = Field("active_set", description="for l1: active_set, or the paper's alm")
    atoms: int = Field(2048, ge=1, le=8192, description="the most singular vectors that are kept")

    @model_validator(mode="after")
    def _check_misfit(self) -> Self:
        if self.misfit and (self.prior != "l1" or self.penalty is not None):
            raise InputError("misfit takes the place of the penalty, and needs prior=l1")
        return self

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        if self.penalty is not None or self.misfit:
            return self._dictionary(training, task)
        if validation:
            dictionary = self._dictionary(training, task)
            return dictionary | _best_penalties(dictionary, validation, task)
        if len(training) < 2:
            raise InputError("ssr2 needs a penalty, validation faces, or two training faces")
        # The last faces, not random ones: one person's pictures usually stand together.
        kept = len(training) - min(max(len(training) // 6, 1), 200)
        penalties = _best_penalties(self._dictionary(training[:kept], task), training[kept:], task)
        return self._dictionary(training, task) | penalties

    def _dictionary(self, training: Pairs, task: Task) -> Arrays:
        """Return the pyramids' mean and unit-length singular vectors, level by level."""
        masks = level_masks(training.region, task)
        total = sum(training[part].high.sum(axis=0) for part in chunk_slices(len(training)))
        mean = pyramid_rows(np.array([total]) / len(training), masks, task)[0]
        strengths, atoms = streamed_axes(
            lambda faces: pyramid_rows(training[faces].high, masks, task) - mean,
            len(training),
            self.atoms,
        )
        arrays, end = {"spreads": strengths / np.sqrt(len(training))}, 0
        for level, mask in enumerate(masks):
            part = slice(end, end := end + mask.sum())
            # Single precision halves the large levels, but would change which atoms a code uses.
            precision = np.float64 if level == observed_level(task) else np.float32
            arrays |= {f"mask_{level}": mask, f"mean_{level}": mean[part]}
            arrays[f"atoms_{level}"] = atoms[:, part].astype(precision, order="C")
        return arrays | {"gram": Recovery.over(arrays[f"atoms_{observed_level(task)}"]).gram}

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return synthesise(arrays, self.codes(arrays, low, task), level=0)

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        """Eq. 14: hidden pixels are missing, like the large face's own."""
        codes = self.recover(arrays, {observed_level(task): np.where(hidden, np.nan, low)})
        return synthesise(arrays, codes, level=0)

    def codes(self, arrays: Arrays, low: Array, task: Task) -> Array:
        """Return the code of each small face."""
        level = observed_level(task)
        recovery = Recovery(arrays[f"atoms_{level}"], arrays["gram"], self.solver)
        return self._solve(arrays, recovery, _centred(arrays, low, level))

    def recover(self, arrays: Arrays, levels: Mapping[int, Array]) -> Array:
        """Return codes from any levels, (n, h, w) each, in which NaN marks the pixels not seen."""
        signals = np.hstack([_centred(arrays, faces, level) for level, faces in levels.items()])
        seen = ~np.isnan(signals).any(axis=0)
        if not np.isnan(signals[:, ~seen]).all():
            raise InputError("the faces of one call must all lack the same pixels")
        if not seen.any():
            raise InputError("the mask leaves no pixel of the face")
        atoms = np.hstack([arrays[f"atoms_{level}"] for level in levels])[:, seen]
        return self._solve(arrays, Recovery.over(atoms, self.solver), signals[:, seen])

    def _solve(self, arrays: Arrays, recovery: Recovery, signals: Array) -> Array:
        if self.misfit:
            return recovery.sparse_within(signals, self.misfit * np.sqrt(signals.shape[1]))
        penalty = float(arrays[f"penalty_{self.prior}"]) if self.penalty is None else self.penalty
        if self.prior == "l1":
            return recovery.sparse(signals, penalty)
        spreads = arrays["spreads"] if self.prior == "spectral" else None
        return recovery.ridge(signals, penalty, spreads)


def synthesise(arrays: Arrays, codes: Array, level: int) -> Array:
    """Return one level of the pyramids that have these codes, black outside the face."""
    atoms, mask = arrays[f"atoms_{level}"], arrays[f"mask_{level}"]
    codes = codes.astype(atoms.dtype)
    few = np.count_nonzero(codes) <= SPARSE_USES * len(atoms)
    values = (scipy.sparse.csr_array(codes) if few else codes) @ atoms + arrays[f"mean_{level}"]
    faces = np.zeros((len(codes), *mask.shape))
    for face, pixels in zip(faces, values, strict=True):
        face[mask] = pixels
    return faces


def _centred(arrays: Arrays, faces: Array, level: int) -> Array:
    return faces[:, arrays[f"mask_{level}"]] - arrays[f"mean_{level}"]


def _best_penalties(dictionary: Arrays, validation: Pairs, task: Task) -> Arrays:
    """Return each prior's penalty with the least error on the validation faces."""
    # The error is a quadratic in the code, so no face need be synthesised.
    atoms = dictionary["atoms_0"].astype(np.float64)
    gram, pulls = atoms @ atoms.T, _centred(dictionary, validation.high, level=0) @ atoms.T
    best = {}
    for prior in get_args(Prior):
        errors: list[float] = []
        for penalty in L1_PENALTIES if prior == "l1" else PENALTIES:
            codes = SSR2(prior=prior, penalty=penalty).codes(dictionary, validation.low, task)
            errors.append(np.sum(codes * (codes @ gram - 2 * pulls)))
            if len(errors) > PATIENCE and min(errors[-PATIENCE:]) > min(errors):
                break
        best[f"penalty_{prior}"] = np.array(PENALTIES[np.argmin(errors)])
    return best
