import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.kernel_ridge import KernelRidge

from facesr.solvers.kernel_ridge import (
    RegressionData,
    fit_coefficients,
    least_cost,
    pursue_basis,
    refine_basis,
    responses,
)

RIDGE = 1e-3
seeds = st.integers(0, 999)


def examples(seed, count=40):
    random = np.random.default_rng(seed)
    inputs, gains = random.normal(size=(count, 3)), random.uniform(1, 3, (count, 1))
    return RegressionData(inputs, gains, gains * np.sin(inputs[:, :2]))


@given(seeds)
def test_with_every_input_in_the_basis_it_is_scikit_learns_regression(seed):
    inputs, gains, outputs = data = examples(seed)
    halves = [RegressionData(*(part[half::2] for part in data)) for half in (0, 1)]
    exact = KernelRidge(alpha=RIDGE * (gains**2).sum(), kernel="rbf", gamma=1)
    exact.fit(inputs, outputs / gains, sample_weight=gains.ravel() ** 2)
    new = examples(seed + 1).inputs
    predicted = responses(new, 1, inputs) @ fit_coefficients(halves, inputs, RIDGE)
    assert_allclose(predicted, exact.predict(new), atol=1e-5)


@given(seeds)
def test_pursuit_takes_the_point_that_trying_them_all_would(seed):
    data, chosen = examples(seed), []
    for _ in range(4):
        costs = [least_cost(data, data.inputs[[*chosen, i]], RIDGE)[0] for i in range(12)]
        chosen.append(np.argmin(costs))
    assert_array_equal(pursue_basis(data, 4, RIDGE), data.inputs[chosen])


@given(seeds)
def test_the_gradient_is_that_of_finite_differences(seed):
    data, basis = examples(seed), examples(seed + 1, 4).inputs
    slopes = approx_fprime(basis.ravel(), lambda b: least_cost(data, b.reshape(4, 3), RIDGE)[0])
    assert_allclose(least_cost(data, basis, RIDGE)[1].ravel(), slopes, atol=1e-3)


def test_descent_finds_a_planted_basis():
    inputs, gains, _ = examples(0, 300)
    planted = np.array([[1.0, 0, 0], [-1, 0.5, 0]])
    data = RegressionData(inputs, gains, responses(inputs, gains, planted))
    assert_allclose(refine_basis(data, planted + 0.3, 0, 50), planted, atol=1e-3)
