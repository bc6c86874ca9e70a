from collections.abc import Mapping
from typing import Literal, Self, get_args

import numpy as np
import scipy
from pydantic import Field, model_validator

from facesr.arrays import Array, Arrays, chunkwise
from facesr.errors import InputError
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.parts.pyramids import level_masks, observed_level, pyramid_rows
from facesr.methods.safeguards.base import CONSISTENCY_NOTE, SafeguardedMethod
from facesr.methods.safeguards.consistency import Consistency
from facesr.methods.safeguards.hold_out import last_faces, other_people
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

    The paper's dictionary has far more atoms than a small face has pixels. One with fewer cannot
    explain the input, so the safeguard adds the rest by `Consistency`, and the penalty is chosen
    for that result.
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
        safeguard = Consistency.learn(training, task).arrays() if self.is_safeguarded(task) else {}
        if self.penalty is not None or self.misfit:
            return self._dictionary(training, task) | safeguard
        if validation:
            arrays = self._dictionary(training, task) | safeguard
            return arrays | _best_penalties(arrays, validation, task)
        if len(training) < 2:
            raise InputError("ssr2 needs a penalty, validation faces, or two training faces")
        seen, unseen = other_people(training) if safeguard else last_faces(training)
        penalties = _best_penalties(self._dictionary(seen, task) | safeguard, unseen, task)
        return self._dictionary(training, task) | safeguard | penalties

    def safeguard_note(self, training_faces: int, task: Task) -> str:
        return CONSISTENCY_NOTE if self.is_safeguarded(task) else ""

    def _dictionary(self, training: Pairs, task: Task) -> Arrays:
        """Return the pyramids' mean and unit-length singular vectors, level by level."""
        masks = level_masks(training.region, task)
        mean = pyramid_rows(training.mean_face[None], masks, task)[0]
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
        faces = synthesise(arrays, self.codes(arrays, low, task), level=0)
        return _made_consistent(arrays, faces, low, task)

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        """Eq. 14: hidden pixels are missing, like the large face's own."""
        codes = self.recover(arrays, {observed_level(task): np.where(hidden, np.nan, low)})
        return _made_consistent(arrays, synthesise(arrays, codes, level=0), low, task, hidden)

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


def _made_consistent(
    arrays: Arrays, faces: Array, low: Array, task: Task, hidden: Array | None = None
) -> Array:
    """Add what the dictionary could not explain of the small faces, if the model is safeguarded."""
    if not (consistency := Consistency.stored_in(arrays)):
        return faces
    inside = arrays["mask_0"]
    # The small pixels at the rim of the region also draw on what lies outside it.
    whole = faces if inside.all() else np.where(inside, faces, task.interpolate(low))
    return consistency(whole, low, hidden) * inside


def _centred(arrays: Arrays, faces: Array, level: int) -> Array:
    return faces[:, arrays[f"mask_{level}"]] - arrays[f"mean_{level}"]


def _best_penalties(dictionary: Arrays, validation: Pairs, task: Task) -> Arrays:
    """Return each prior's penalty with the least error on the validation faces."""
    inside = dictionary["mask_0"]

    def finished(pixels: Array, low: Array) -> Array:
        faces = np.zeros((len(pixels), *task.shape))
        faces[:, inside] = pixels
        return _made_consistent(dictionary, faces, low, task)[:, inside]

    # The result is linear in the code, so its error is a quadratic, and no face need be made.
    black = np.zeros((1, *task.low_shape))
    atoms = chunkwise(lambda some: finished(some, black), dictionary["atoms_0"])
    means = np.tile(dictionary["mean_0"], (len(validation), 1))
    wanted = validation.high[:, inside] - finished(means, validation.low)
    gram, correlations = atoms @ atoms.T, wanted @ atoms.T
    best = {}
    for prior in get_args(Prior):
        errors: list[float] = []
        for penalty in L1_PENALTIES if prior == "l1" else PENALTIES:
            codes = SSR2(prior=prior, penalty=penalty).codes(dictionary, validation.low, task)
            errors.append(np.sum(codes * (codes @ gram - 2 * correlations)))
            if len(errors) > PATIENCE and min(errors[-PATIENCE:]) > min(errors):
                break
        best[f"penalty_{prior}"] = np.array(PENALTIES[np.argmin(errors)])
    return best
