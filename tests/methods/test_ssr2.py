"""SSR2 against a literal, slow reading of its paper."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage
from sklearn.linear_model import Lasso, Ridge

import facesr
from facesr import Degradation, InputError
from facesr.methods.ssr2 import synthesise

EXACT = Degradation(4, kernel="pyramid", rounded=False)
SHRINK = Degradation(4)
fit = partial(facesr.fit, "ssr2", safeguards=False)


def pyramids(faces):
    levels, kernel = [faces.astype(float)], np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1])[None] / 256
    for _ in range(4):
        levels.append(ndimage.convolve(levels[-1], kernel)[:, ::2, ::2])
    return levels


class Paper:
    """The dictionary of some faces, and which level each of its dimensions belongs to."""

    def __init__(self, faces):
        levels = pyramids(faces)
        rows = np.hstack([level.reshape(len(faces), -1) for level in levels])
        self.level = np.concatenate([np.full(each[0].size, i) for i, each in enumerate(levels)])
        self.mean = rows.mean(axis=0)
        _, strengths, atoms = np.linalg.svd(rows - self.mean, full_matrices=False)
        self.spreads, self.atoms = strengths[:-1] / len(faces) ** 0.5, atoms[:-1].T

    def problem(self, seen, pixels):
        return self.atoms[seen], pixels.ravel() - self.mean[seen]

    def face(self, code, level=0):
        return (self.atoms @ code + self.mean)[self.level == level].clip(0, 255)


@pytest.fixture(scope="module")
def paper(train):
    return Paper(train[::4])


def ours(train, low, shrink=EXACT, mask=None, **settings):
    return fit(train[::4], shrink, **settings).upscale(low, mask).ravel()


def lasso(atoms, signal, penalty):
    solver = Lasso(penalty / len(signal), fit_intercept=False, tol=1e-12, max_iter=100_000)
    return solver.fit(atoms, signal).coef_


@pytest.mark.parametrize("solver", ["active_set", "alm"])
def test_equation_8(solver, paper, train, probes):
    low = EXACT(probes[:1])
    code = lasso(*paper.problem(paper.level == 2, low), 2)
    assert_allclose(ours(train, low, penalty=2, solver=solver), paper.face(code), atol=1e-3)


def test_equations_3_and_5(paper, train, probes):
    atoms, signal = paper.problem(paper.level == 2, low := EXACT(probes[:1]))
    code = np.linalg.inv(atoms.T @ atoms) @ atoms.T @ signal
    assert_allclose(ours(train, low, prior="l2", penalty=0), paper.face(code), atol=1e-3)
    tiny = EXACT.but(scale=16)
    atoms, signal = paper.problem(paper.level == 4, low := tiny(probes[:1]))
    code = atoms.T @ np.linalg.inv(atoms @ atoms.T) @ signal
    assert_allclose(ours(train, low, tiny, prior="l2", penalty=0), paper.face(code), atol=1e-3)


def test_equation_7_leaves_the_misfit_that_is_asked_for(train, probes):
    tiny = EXACT.but(scale=8)
    model = fit(train, tiny, misfit=3)
    errors = tiny(model.upscale(tiny(probes[:3]))) - tiny(probes[:3])
    assert_allclose(np.sqrt(np.mean(errors**2, axis=(1, 2))), 3, rtol=1e-3)
    with pytest.raises(InputError, match="takes the place of the penalty"):
        fit(train, tiny, misfit=3, penalty=1)


def test_the_spectral_prior_weights_atoms_by_their_singular_values(paper, train, probes):
    atoms, signal = paper.problem(paper.level == 2, low := EXACT(probes[:1]))
    code = paper.spreads * Ridge(50, fit_intercept=False).fit(atoms * paper.spreads, signal).coef_
    assert_allclose(ours(train, low, prior="spectral", penalty=50), paper.face(code), atol=1e-3)


def test_equation_14_drops_every_small_pixel_that_the_occlusion_reaches(paper, train, probes):
    mask = np.zeros((1, 67, 67), bool)
    mask[:, 45:60, 20:45] = True
    clear = pyramids(mask)[2] == 0
    seen = paper.level == 2
    seen[seen] = clear.ravel()
    code = lasso(*paper.problem(seen, EXACT(probes[:1])[clear]), 2)
    occluded = EXACT(np.where(mask, 255, probes[:1]))
    assert_allclose(ours(train, occluded, mask=mask, penalty=2), paper.face(code), atol=1e-3)


def test_any_level_is_recovered_from_any_pixels_of_any_others(paper, train, probes):
    levels = pyramids(probes[:1])
    levels[1][:, 10:] = np.nan
    seen = np.isin(paper.level, [1, 3])
    pixels = np.r_[levels[1].ravel(), levels[3].ravel()]
    seen[seen] = ~np.isnan(pixels)
    code = lasso(*paper.problem(seen, pixels[~np.isnan(pixels)]), 2)
    model = fit(train[::4], EXACT, penalty=2)
    codes = model.method.recover(model.arrays, {1: levels[1], 3: levels[3]})
    assert_allclose(synthesise(model.arrays, codes, 2).ravel(), paper.face(code, 2), atol=1e-2)


def test_it_recovers_a_face_that_its_dictionary_spans(train):
    mixes = np.random.default_rng(0).dirichlet(np.ones(4), 103)
    faces = np.tensordot(mixes, train[::70], 1)
    large = fit(faces[3:], SHRINK).upscale(SHRINK(faces[:3]))
    assert np.abs(large - faces[:3]).max() < 0.5


@pytest.mark.parametrize(("prior", "middle"), [("l1", -1), ("l2", -6), ("spectral", 7)])
def test_it_takes_the_penalty_that_is_best_on_the_validation_faces(prior, middle, train, probes):
    model = fit(train, SHRINK, validation=probes, prior=prior)

    def error(method):
        return np.mean((method.upscale(model.arrays, SHRINK(probes), model.task) - probes) ** 2)

    errors = [error(model.method.but(penalty=2.0 ** (middle + step))) for step in range(-4, 5)]
    assert 0 < np.argmin(errors) < 8
    assert error(model.method) == pytest.approx(min(errors))


def test_more_noise_gets_a_larger_penalty(train, probes):
    shrinks = (Degradation(8, noise=noise) for noise in (0, 8, 25))
    fitted = (fit(train, shrink, validation=probes) for shrink in shrinks)
    clean, noisy, noisier = (model.arrays["penalty_l1"] for model in fitted)
    assert clean < noisy < noisier


def test_only_the_region_is_modelled(train, probes):
    region = np.zeros((67, 67), bool)
    region[:, :30] = True
    scrambled = np.where(np.arange(67) > 55, train[::-1], train)
    first, second = (
        fit(faces, SHRINK, region=region, penalty=1).upscale(SHRINK(probes))
        for faces in (train, scrambled)
    )
    assert_allclose(first, second, atol=1e-3)
    assert np.abs(first - probes)[:, region].mean() < 10


def test_the_training_faces_are_never_all_in_memory(train, probes, tmp_path):
    faces = np.lib.format.open_memmap(tmp_path / "faces.npy", "w+", np.uint8, (16_680, 48, 48))
    faces[:] = np.tile(train[:, :48, :48], (60, 1, 1))
    shrink, settings = Degradation(16), {"atoms": 60, "penalty": 1}
    tracemalloc.start()
    many = fit(faces, shrink, **settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < faces.size * 8 / 2
    low = shrink(probes[:, :48, :48])
    exact = fit(train[:, :48, :48], shrink, penalty=1)
    assert np.abs(many.upscale(low) - exact.upscale(low)).mean() < 4
