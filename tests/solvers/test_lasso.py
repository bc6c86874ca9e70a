from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LassoLars

from facesr.solvers import lasso as module
from facesr.solvers.lasso import lasso


def assert_optimal(atoms, signals, codes, penalty):
    """The conditions that are necessary and sufficient for a minimum."""
    left = (signals - codes @ atoms) @ atoms.T
    tolerance = 1e-9 * max(np.abs(signals @ atoms.T).max(), 1)
    assert np.abs(left).max() <= penalty + tolerance
    assert_allclose(left[codes != 0], penalty * np.sign(codes[codes != 0]), atol=tolerance, rtol=0)


def awkward(rng, kind, count, pixels):
    atoms = rng.normal(size=(count, pixels))
    if kind == "duplicates":
        atoms = atoms[rng.integers(count // 3 + 1, size=count)] * rng.choice([-1, 1], (count, 1))
    elif kind == "ties":
        atoms = rng.integers(-1, 2, (count, pixels)).astype(float)
    elif kind == "low rank":
        atoms = atoms[:, :2] @ rng.normal(size=(min(pixels, 2), pixels))
    elif kind == "nearly parallel":
        atoms = 1 + 0.01 * atoms
    elif kind == "zeros":
        atoms[::2] = 0
    return atoms


KINDS = ["random", "duplicates", "ties", "low rank", "nearly parallel", "zeros"]


@settings(max_examples=300)
@given(
    st.integers(0, 10_000),
    st.sampled_from(KINDS),
    st.integers(1, 300),
    st.integers(1, 60),
    st.sampled_from([1e-4, 0.01, 1, 1000]),
)
@example(0, "ties", 300, 3, 1)
def test_codes_meet_the_optimality_conditions(seed, kind, count, pixels, penalty):
    rng = np.random.default_rng(seed)
    atoms = awkward(rng, kind, count, pixels)
    signals = np.vstack([rng.integers(-3, 4, (3, pixels)), atoms[:1], np.zeros(pixels)])
    for most_atoms in (0, count):
        with patch.object(module, "MAX_GRAM_ATOMS", most_atoms):
            assert_optimal(atoms, signals, lasso(atoms, signals @ atoms.T, penalty), penalty)


@pytest.mark.parametrize("shape", [(200, 30), (30, 200)])
@pytest.mark.parametrize("most_atoms", [0, 200])
def test_codes_are_scikit_learns_with_or_without_a_gram_matrix(shape, most_atoms, monkeypatch):
    monkeypatch.setattr(module, "MAX_GRAM_ATOMS", most_atoms)
    rng = np.random.default_rng(1)
    atoms, signals = rng.normal(size=shape), rng.normal(size=(5, shape[1]))
    expected = LassoLars(0.5 / shape[1], fit_intercept=False).fit(atoms.T, signals.T).coef_
    assert_allclose(lasso(atoms, signals @ atoms.T, 0.5), expected, atol=1e-8)


def test_many_signals_over_a_large_dictionary():
    rng = np.random.default_rng(3)
    atoms = rng.normal(size=(module.MAX_GRAM_ATOMS + 1, 12))
    signals = rng.normal(size=(2 * module.IN_STEP + 1, 12))
    assert_optimal(atoms, signals, lasso(atoms, signals @ atoms.T, 0.1), 0.1)


def test_atoms_that_are_alike_in_single_precision_are_told_apart():
    rng = np.random.default_rng(4)
    atoms = np.tile(rng.normal(size=(32, 20)), (30, 1)) * (1 + 1e-8 * rng.normal(size=(960, 1)))
    signals = rng.normal(size=(3, 20))
    codes = lasso(atoms, signals @ atoms.T, 1)
    longest = np.linalg.norm(atoms, axis=1).reshape(30, 32).argmax(axis=0) * 32 + np.arange(32)
    assert codes.any()
    assert set(codes.nonzero()[1]) <= set(longest)
