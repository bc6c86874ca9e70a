import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.decomposition import NMF

from facesr.solvers import nmf
from facesr.solvers.nmf import non_negative_codes, non_negative_parts


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("columns", [400, 4096])
def test_the_parts_explain_faces_as_well_as_scikit_learns(columns, train, monkeypatch):
    monkeypatch.setattr(nmf, "COLUMNS", columns)
    rows = train[::2, ::2, ::2].reshape(-1, 34 * 34).astype(float)
    parts = non_negative_parts(rows, 20, 40, np.random.default_rng(0))
    error = np.linalg.norm([nnls(parts.T, row)[1] for row in rows])
    assert parts.min() >= 0
    assert error < 1.05 * NMF(20, random_state=0).fit(rows).reconstruction_err_


@given(st.integers(1, 20), st.integers(1, 20), st.integers(0, 99))
def test_the_codes_meet_the_conditions_for_a_minimum(count, length, seed):
    random = np.random.default_rng(seed)
    parts = random.random((count, length)) * (random.random((count, 1)) > 0.2)
    gram, correlations = parts @ parts.T, random.normal(1, 1, (3, length)) @ parts.T
    codes = non_negative_codes(gram, correlations)
    slopes = codes @ gram - correlations
    assert codes.min() >= 0
    assert slopes.min() > -1e-6
    assert abs(codes * slopes).max() < 1e-6
