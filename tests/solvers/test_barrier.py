import numpy as np
import pytest
from numpy.testing import assert_allclose

from facesr.solvers.barrier import barrier_codes
from facesr.solvers.lasso import lasso


@pytest.mark.parametrize("pixels", [20, 60])
def test_the_barrier_method_stops_near_the_lassos_objective_with_a_dense_code(pixels, monkeypatch):
    monkeypatch.setattr("facesr.solvers.barrier.BATCH", 4)
    rng = np.random.default_rng(2)
    atoms, signals = rng.normal(size=(90, pixels)), 10 * rng.normal(size=(6, pixels))

    def objective(codes):
        return np.sum((signals - codes @ atoms) ** 2, axis=1) / 2 + np.abs(codes).sum(axis=1)

    codes = barrier_codes(atoms, signals, 1)
    assert codes.all()
    assert_allclose(objective(codes), objective(lasso(atoms, signals @ atoms.T, 1)), rtol=0.01)
