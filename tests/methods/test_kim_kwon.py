from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from skimage import data

import facesr
from facesr import Degradation
from facesr.imaging import edge_prior
from facesr.imaging.lattice import Lattice
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.kim_kwon import KimKwon

QUICK = {"basis": 50, "samples": 10_000, "steps": 3}
PYRAMID = Degradation(4, kernel="pyramid")


@given(st.tuples(st.integers(1, 30), st.integers(1, 30)), st.integers(1, 9))
def test_true_patches_give_every_pixel_its_true_value_25_times(shape, step):
    image, lattice = np.random.default_rng(0).random(shape), Lattice(shape, step)
    assert_array_equal(lattice.layers(lattice.patches(image)), np.dstack([image] * 25))


def test_a_band_is_the_laplacian_around_its_cells_centre():
    y, x = np.indices((60, 60))
    # The second differences of a cube, 3 apart, are 6 * 3^2 times its root.
    band = Lattice((60, 60), 3).bands(y**3 + 2.0 * x**3)[8, 10]
    offsets = 3 * np.arange(-3, 4)
    assert_allclose(band, 54 * np.add.outer(25 + offsets, 2 * (31 + offsets)))


def test_no_other_candidate_lowers_the_priors_cost():
    def cost(x):
        pairs = x[1:] - x[:-1], np.diff(x), x[1:, 1:] - x[:-1, :-1], x[1:, :-1] - x[:-1, 1:]
        return ((x - image) ** 2).sum() + 3 * sum((abs(pair) ** 0.85).sum() for pair in pairs)

    random = np.random.default_rng(0)
    image, edges = random.normal(0, 5, (7, 6)), random.random((7, 6)) < 0.7
    candidates = image[..., None] + random.normal(0, 3, (7, 6, 4))
    result = edge_prior.choose_at_edges(image, candidates, edges, 3.0)
    assert cost(result) < 0.9 * cost(image)
    assert_array_equal(result[~edges], image[~edges])
    for (y, x), i in product(np.argwhere(edges), range(4)):
        other = result.copy()
        other[y, x] = candidates[y, x, i]
        assert cost(other) >= cost(result)


def test_what_it_learns_from_faces_sharpens_a_picture_of_something_else(train):
    picture = data.camera()[None, 100:234:2, 200:334:2]
    learnt, spline = (
        np.mean((model.upscale(PYRAMID(picture)) - picture) ** 2)
        for model in (
            facesr.fit("kim_kwon", train, PYRAMID, **QUICK),
            facesr.fit("bspline", train, PYRAMID),
        )
    )
    assert learnt < 0.8 * spline


def test_it_learns_nothing_from_far_outside_the_region(train):
    faces, task = train[:10].astype(float), Task(degradation=PYRAMID, shape=(67, 67))
    region, method = np.indices((67, 67))[0] < 20, KimKwon(basis=10, samples=1000, steps=0)
    spoilt = np.where(np.arange(67)[:, None] > 45, 0, faces)
    clean, other = (
        method.fit(Pairs(f, PYRAMID(faces), region), None, task) for f in (faces, spoilt)
    )
    for name, array in clean.items():
        assert_array_equal(array, other[name])
