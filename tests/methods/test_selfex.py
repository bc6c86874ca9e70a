import numpy as np
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter, map_coordinates
from skimage import data

from facesr import Degradation
from facesr.imaging.patch_match import match_patches, paste_patches
from facesr.methods.framework.task import Task
from facesr.methods.selfex import SelfEx


def texture(shape, seed=0):
    return 300 * gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1.5)


def test_a_matchs_cost_is_that_of_the_patch_that_scipy_reads_there():
    target, sources = texture((9, 12)), [texture((8, 10), 1), texture((3, 1), 2) + 100]
    matches, costs = match_patches(target, sources, 1.4, 3, np.random.default_rng(0))
    offsets = np.mgrid[-2:3, -2:3].reshape(2, -1)
    weights = np.exp(-(offsets**2).sum(axis=0) / 18)
    for y, x in np.ndindex(target.shape):
        source, centre, matrix, bias = np.split(matches[y, x], [1, 3, 7])
        points = centre[:, None] + matrix.reshape(2, 2) @ offsets
        found = map_coordinates(sources[int(source[0])], points, order=1, mode="nearest")
        wanted = map_coordinates(target, offsets + np.c_[[y, x]], order=0, mode="nearest")
        assert_allclose(costs[y, x], np.average((found + bias - wanted) ** 2, weights=weights))


def test_a_turned_shrunk_and_brightened_copy_is_found_and_pasted():
    sources, turn = [texture((30, 30), 1), texture((30, 30))], 0.3
    matrix = 1.1 * np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    points = np.tensordot(matrix, np.indices((16, 16)) - 8, 1) + 14
    target = map_coordinates(sources[1], points, order=1) + 20
    matches, _ = match_patches(target, sources, 1.2, 100, np.random.default_rng(0))
    inner = np.s_[2:-2, 2:-2]
    assert (matches[inner][..., 0] == 1).all()
    assert_allclose(matches[inner][..., 1:3], np.dstack(points)[inner], atol=0.2)
    assert_allclose(np.median(matches[..., 3:7], axis=(0, 1)), matrix.ravel(), atol=0.05)
    assert np.std((paste_patches(matches, sources) - target)[inner]) < 0.05 * target.std()


def test_exemplars_improve_on_back_projection_and_the_search_on_its_start():
    picture = data.camera()[None, 90:190, 200:300]
    task = Task(degradation=Degradation(2), shape=(100, 100))
    searched, in_place, projected = (
        np.mean((method.upscale({}, task.degradation(picture), task) - picture) ** 2)
        for method in (
            SelfEx(strength=1),
            SelfEx(strength=1, rounds=0),
            SelfEx(strength=0, rounds=0),
        )
    )
    assert searched < 0.97 * min(in_place, projected)
