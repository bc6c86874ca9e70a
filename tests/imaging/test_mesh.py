import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial import Delaunay

from facesr.imaging.mesh import rasterise, smooth_weights, subdivide
from facesr.imaging.occlusion import continuation
from facesr.imaging.resize import cubic_matrix
from facesr.imaging.sampling import sample

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def test_subdivision_has_loops_masks_on_an_octahedron():
    corners = np.vstack([np.eye(3), -np.eye(3)])
    step, triangles = subdivide(
        np.array([(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
    )
    refined = step @ corners
    assert triangles.shape == (32, 3)
    # Loop's weight for each of four neighbours is 31/256, and here the neighbours cancel.
    assert refined[:6] == pytest.approx(corners * (1 - 4 * 31 / 256))
    assert np.sort(abs(refined[6:])) == pytest.approx(np.tile([0, 3 / 8, 3 / 8], (12, 1)))


@given(seeds)
def test_rasterising_interpolates_as_scipy_does(rng):
    points, values = rng.uniform(-5, 25, (12, 2)), rng.uniform(1, 2, 12)
    y, x = np.indices((17, 20)).reshape(2, -1)
    expected = LinearNDInterpolator(points, values, fill_value=0)(x, y)
    assert rasterise(points, Delaunay(points).simplices, (17, 20)) @ values == pytest.approx(
        expected
    )


@pytest.mark.parametrize("near", [0, 1])
def test_the_nearer_triangle_is_seen_and_a_flat_one_is_not(near):
    vertices = np.array([[0, 0], [9, 0], [0, 9]] * 2 + [[0, 0], [1, 1], [2, 2]], float)
    layer = np.repeat([0, 1, 2], 3)
    mixes = rasterise(
        vertices, np.arange(9).reshape(3, 3), (3, 3), (layer == near) + 1.0 * (layer == 2)
    )
    assert mixes @ layer == pytest.approx(np.full(9, near))


def test_smooth_weights_pass_through_their_points_and_keep_planes_flat():
    points = np.array([[5, 6], [30, 4], [52, 9], [24, 22], [31, 24], [8, 41], [47, 44]])
    weights = smooth_weights(points, (50, 60))
    assert weights[points[:, 1], points[:, 0]] == pytest.approx(np.eye(7), abs=1e-6)
    assert weights @ points == pytest.approx(np.dstack(np.indices((50, 60))[::-1]), abs=1e-6)


@given(seeds, st.floats(1, 4))
def test_sampling_a_grid_is_separable_cubic_resampling(rng, step):
    image = rng.integers(0, 256, (14, 19, 3), np.uint8)
    ys, xs = rng.uniform(-3, 17, 5), rng.uniform(-3, 22, 6)
    rows, columns = cubic_matrix(14, ys, step, "clamp"), cubic_matrix(19, xs, step, "clamp")
    read = sample(image, np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), step)
    assert read.reshape(5, 6, 3) == pytest.approx(np.einsum("iy,yxc,jx->ijc", rows, image, columns))


@given(seeds)
def test_a_continued_pixel_is_the_mean_of_its_neighbours(rng):
    inside = rng.random((9, 12)) < 0.3
    values = rng.uniform(0, 255, inside.sum())
    image = continuation(inside)(values)
    wide = np.pad(image, 1, "edge")
    around = (wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]) / 4
    assert np.array_equal(image[inside], values)
    assert image[~inside] == pytest.approx(around[~inside])
