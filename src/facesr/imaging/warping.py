"""Warping many faces, piecewise affinely, to the shape of one (LM-CSS, section V)."""

from collections.abc import Iterator

import numpy as np
import scipy

from facesr.arrays import Array, Shape, chunk_slices
from facesr.kernels import kernel


def warp_in_batches(faces: Array, landmarks: Array, target: Array, shape: Shape) -> Iterator[Array]:
    """Yield (n, H, W) `faces` in a frame of `shape`, their (n, points, 2) `landmarks` at `target`.

    Around the landmarks, each face follows the rotation, scaling and shift that fit it best.
    """
    # As complex numbers x + iy, every pixel's source is a fixed mix of a face's landmarks.
    points, sources = target @ [1, 1j], landmarks @ [1, 1j]
    low, high = (
        np.minimum(target.min(axis=0), 0) - 1,
        np.maximum(target.max(axis=0), shape[::-1]) + 1,
    )
    xs, ys = np.linspace(low, high, 3).T
    rim = np.delete((xs + 1j * ys[:, None]).ravel(), 4)
    centred = points - points.mean()
    similarity = 1 / len(points) + np.outer(
        rim - points.mean(), centred.conj() / np.vdot(centred, centred)
    )
    mixes = _barycentric(np.concatenate([points, rim]), shape)
    pixels = np.hstack([np.eye(len(points)), similarity.T]) @ mixes
    for some in chunk_slices(len(faces), 64):
        yield _sample(faces[some], sources[some] @ pixels).reshape(-1, *shape)


def _barycentric(corners: Array, shape: Shape) -> Array:
    """Return (corners, pixels): each pixel as a mix of the three corners of its triangle."""
    mesh = scipy.spatial.Delaunay(np.c_[corners.real, corners.imag])
    where = np.indices(shape)[::-1].reshape(2, -1).T
    triangles = mesh.find_simplex(where)
    maps = mesh.transform[triangles]
    two = np.einsum("pij,pj->ip", maps[:, :2], where - maps[:, 2])
    mixes = np.zeros((len(corners), len(where)))
    mixes[mesh.simplices[triangles].T, np.arange(len(where))] = [*two, 1 - two.sum(axis=0)]
    return mixes


@kernel(fastmath=True)
def _sample(faces: Array, where: Array) -> Array:
    """Read each face bilinearly at its own x + iy, repeating its edges."""
    values = np.empty(where.shape)
    bottom, right = faces.shape[1] - 1, faces.shape[2] - 1
    for i, face in enumerate(faces):
        for j, point in enumerate(where[i]):
            x, y = min(max(point.real, 0.0), right), min(max(point.imag, 0.0), bottom)
            column, row = min(int(x), right - 1), min(int(y), bottom - 1)
            across, down = x - column, y - row
            above = (1 - across) * face[row, column] + across * face[row, column + 1]
            below = (1 - across) * face[row + 1, column] + across * face[row + 1, column + 1]
            values[i, j] = (1 - down) * above + down * below
    return values
