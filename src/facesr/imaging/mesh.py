"""Triangle meshes: Loop's subdivision, and which triangle each pixel sees."""

import numpy as np
from scipy import sparse
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay, KDTree

from facesr.arrays import FLAT, Array, Shape
from facesr.kernels import kernel

EDGE = 12  # Pixels between the mesh's vertices, before they are subdivided LEVELS times.
LEVELS = 3


def smooth_weights(points: Array, shape: Shape) -> Array:
    """Return (H, W, n) weights that spread values given at the (n, 2) `points` over the pixels.

    The values lie on a Loop surface that passes through them.
    """
    # Alone, the points give long thin triangles, whose surface ripples and folds at the lips.
    # So an even lattice fills the gaps, and follows the points as a thin plate would.
    rows, columns = np.mgrid[-2 : shape[0] // EDGE + 3, -2 : shape[1] // EDGE + 3]
    lattice = EDGE * np.c_[(columns + rows % 2 / 2).ravel(), rows.ravel()]
    vertices = np.r_[points, lattice[KDTree(points).query(lattice)[0] > 0.6 * EDGE]]
    follow = RBFInterpolator(points, np.eye(len(points)))(vertices)

    triangles, refine = Delaunay(vertices).simplices, sparse.eye_array(len(vertices), format="csr")
    for _ in range(LEVELS):
        step, triangles = subdivide(triangles)
        refine = step @ refine
    # Subdivision pulls vertices inwards, so start from those that it pulls into place.
    control = np.linalg.solve(refine[: len(vertices)].toarray(), follow)
    mixes = rasterise(refine @ (control @ points), triangles, shape)
    return (mixes @ (refine @ control)).reshape(*shape, -1)


def subdivide(triangles: Array) -> tuple[sparse.csr_array, Array]:
    """Split each triangle in four (Loop, 1987), keeping the mesh's border straight.

    Returns the matrix from the old vertices to the new, the old ones first, and the new triangles.
    """
    count = triangles.max() + 1
    starts, ends, facing = (np.roll(triangles, -turn, axis=1).ravel() for turn in range(3))
    keys = np.minimum(starts, ends).astype(np.int64) * count + np.maximum(starts, ends)
    keys, edge, uses = np.unique(keys, return_inverse=True, return_counts=True)
    edges, border = np.array(np.divmod(keys, count)), uses == 1

    valence = np.bincount(edges.ravel())
    # The weight that an old vertex gives to each of its neighbours.
    beta = (5 / 8 - (3 / 8 + np.cos(2 * np.pi / valence) / 4) ** 2) / valence
    beta[edges[:, border]] = 0
    old, new = np.arange(count), count + np.arange(len(keys))
    entries = [
        (old, old, 1 - valence * beta),
        (edges.ravel(), edges[::-1].ravel(), beta[edges.ravel()]),
        *((new, end, np.where(border, 1 / 2, 3 / 8)) for end in edges),
        (new[edge], facing, np.where(border[edge], 0, 1 / 8)),
    ]
    rows, columns, weights = map(np.concatenate, zip(*entries, strict=True))

    (a, b, c), (ab, bc, ca) = triangles.T, new[edge].reshape(-1, 3).T
    quarters = np.hstack([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]).T
    return sparse.csr_array((weights, (rows, columns))), quarters


def rasterise(
    vertices: Array, triangles: Array, shape: Shape, nearness: Array | None = None
) -> sparse.csr_array:
    """Return the (pixels, vertices) matrix that interpolates in the triangle over each pixel.

    Where triangles overlap, the greatest `nearness` wins. A pixel under none has an empty row.
    """
    nearness = np.zeros(len(vertices)) if nearness is None else nearness
    seen, shares = _rasterise(np.c_[vertices, nearness][triangles], *shape)
    covered = seen >= 0
    return sparse.csr_array(
        (shares[covered].ravel(), triangles[seen[covered]].ravel(), np.r_[0, 3 * covered.cumsum()]),
        shape=(seen.size, len(vertices)),
    )


@kernel()
def _rasterise(corners: Array, height: int, width: int) -> tuple[Array, Array]:
    seen, shares = np.full((height, width), -1), np.zeros((height, width, 3))
    nearest = np.full((height, width), -np.inf)
    for i in range(len(corners)):
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners[i, 0], corners[i, 1], corners[i, 2]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < FLAT:  # As between closed lips.
            continue
        for y in range(max(int(min(ay, by, cy)), 0), min(int(max(ay, by, cy) + FLAT) + 1, height)):
            left, right = int(min(ax, bx, cx)), int(max(ax, bx, cx) + FLAT)
            for x in range(max(left, 0), min(right + 1, width)):
                b = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                c = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                a = 1 - b - c
                if min(a, b, c) > -FLAT and a * az + b * bz + c * cz > nearest[y, x]:
                    seen[y, x], nearest[y, x] = i, a * az + b * bz + c * cz
                    shares[y, x, 0], shares[y, x, 1], shares[y, x, 2] = a, b, c
    return seen, shares
