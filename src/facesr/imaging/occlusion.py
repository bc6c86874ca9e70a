"""Hidden pixels: masks that are True where a face cannot be seen, and filling in what they hide."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from facesr.arrays import Array, Shape

Occlusion = Literal["none", "eyes", "mouth", "side", "lower"]
# Top, bottom, left and right, as shares of a frame that ends at about the brows and the chin.
BOXES = {
    "none": (0, 0, 0, 0),
    "eyes": (0.12, 0.3, 0.1, 0.9),
    "mouth": (0.6, 0.84, 0.28, 0.72),
    "side": (0, 1, 0.62, 1),
    "lower": (0.45, 1, 0, 1),
}


def occlusion_mask(occlusion: Occlusion, shape: Shape) -> Array:
    top, bottom, left, right = np.round(np.repeat(shape, 2) * BOXES[occlusion]).astype(int)
    mask = np.zeros(shape, bool)
    mask[top:bottom, left:right] = True
    return mask


def inpaint(images: Array, hidden: Array) -> Array:
    """Return (n, H, W, ...) images in which each `hidden` pixel is the mean of its neighbours."""
    seen = np.moveaxis(images, 0, 2)[~hidden]
    filled = continuation(~hidden)(seen.reshape(len(seen), -1).astype(np.float64))
    return np.moveaxis(filled.reshape(*hidden.shape, *seen.shape[1:]), 2, 0)


def continuation(inside: Array) -> Callable[[Array], Array]:
    """Return the function from the values at the pixels `inside` to a whole image.

    Each pixel outside is the mean of its neighbours, so there is no edge and no new extreme.
    """
    from scipy import sparse
    from scipy.sparse.linalg import splu

    rows, columns = (
        sparse.eye_array(n - 1, n, k=1) - sparse.eye_array(n - 1, n) for n in inside.shape
    )
    laplacian = sparse.kronsum(columns.T @ columns, rows.T @ rows, format="csr")[~inside.ravel()]
    solver = splu(laplacian[:, ~inside.ravel()].tocsc(), permc_spec="MMD_AT_PLUS_A")
    border = -laplacian[:, inside.ravel()]

    def continued(values: Array) -> Array:
        image = np.empty(inside.shape + values.shape[1:])
        image[inside], image[~inside] = values, solver.solve(border @ values)
        return image

    return continued
