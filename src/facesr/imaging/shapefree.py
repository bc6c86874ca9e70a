"""SSR2's shape-free frame (section 3.1.1), in which every face has the same shape and pose."""

from collections.abc import Callable
from functools import cache

import numpy as np
import skimage

from facesr.arrays import Array, Shape, to_bytes
from facesr.errors import InputError
from facesr.imaging.degradation import Degradation
from facesr.imaging.generic_face import JAW, SHAPE, GenericFace, Projection
from facesr.imaging.landmarks import anchors_inside
from facesr.imaging.occlusion import continuation
from facesr.imaging.sampling import sample

__all__ = ["EYE_DISTANCE", "SHAPE", "region", "render", "render_small", "restore"]

EYE_DISTANCE = 100

generic_face = cache(GenericFace.load)


@cache
def region() -> Array:
    """Return the mask of the pixels that are face: from just above the brows to the chin."""
    points = generic_face().landmarks[:, 1::-1]
    # Keep inside the jaw, whose landmarks stray onto the background by a few pixels.
    jaw = points[JAW] + 0.055 * (points[30] - points[JAW])
    brows = points[[26, 25, 24, 19, 18, 17]] - [6, 0]
    inside = skimage.measure.grid_points_in_poly(SHAPE, np.r_[jaw, brows])
    inside &= inside[:, ::-1]
    inside.flags.writeable = False
    return inside


def render(image: Array, landmarks: Array) -> Array:
    """Return the face with these 68 landmarks in the frame, continued smoothly outside `region`."""
    view = _view(landmarks, image.shape)
    face = _read(image, view.sources, view.sources[:, ::-1], view.borrowed, region(), view.step)
    return to_bytes(_continuation(None)(face))


def render_small(picture: Array, landmarks: Array, degradation: Degradation) -> Array:
    """Return the small face in the frame, from a picture that is small already.

    The picture's own blur stands for the degradation's, so none is added.
    """
    view = _view(landmarks, picture.shape)
    maps = (view.sources, view.sources[:, ::-1], view.borrowed)
    sources, opposite, borrowed = (_on_grid(values, degradation) for values in maps)
    face = _read(picture, sources, opposite, borrowed, _region(degradation), 1)
    return _continuation(degradation)(face)


def restore(face: Array, landmarks: Array, shape: Shape) -> tuple[Array, Array]:
    """Return `face` put back on these landmarks in a picture of `shape`, and the mask it covers."""
    from facesr.imaging.mesh import rasterise

    if face.shape not in (SHAPE, (*SHAPE, 3)):
        raise InputError(f"a shape-free face has shape {SHAPE}, not {face.shape}")
    view = _view(landmarks, shape)
    sources, surface = view.sources.reshape(-1, 2), generic_face().surface.reshape(-1, 4)
    # Only the face's own box is searched, since a photograph may be far larger.
    used = sources[region().ravel()]
    left, top = used.min(axis=0).clip(0).astype(int)
    right, bottom = np.minimum(used.max(axis=0) + 1, shape[1::-1]).astype(int)
    box = (bottom - top, right - left)
    mixes = rasterise(sources - [left, top], _triangles(), box, surface[:, :3] @ view.to_camera)
    seen = np.diff(mixes.indptr) > 0
    in_frame = (mixes @ surface[:, :2])[seen]

    covered, picture = np.zeros(shape[:2], bool), np.zeros(shape[:2] + face.shape[2:], np.uint8)
    covered[top:bottom, left:right] = seen.reshape(box)
    picture[covered] = to_bytes(sample(face, in_frame, 1 / view.step))
    return picture, covered


def _view(landmarks: Array, shape: tuple[int, ...]) -> Projection:
    landmarks = np.asarray(landmarks, float)
    if landmarks.shape != (68, 2):
        raise InputError(f"the shape-free frame needs 68 landmarks, (68, 2), not {landmarks.shape}")
    if not np.isfinite(landmarks).all():
        raise InputError("the landmarks contain NaN or infinite values")
    anchors_inside(landmarks, shape)
    return generic_face().view(landmarks)


def _read(
    image: Array, sources: Array, opposite: Array, borrowed: Array, inside: Array, step: float
) -> Array:
    """Return the values of the pixels `inside`, the hidden ones from their `opposite` numbers."""
    pixels = np.flatnonzero(inside)
    values = sample(image, sources.reshape(-1, 2).take(pixels, axis=0), step)
    share = borrowed[inside]
    if (mixed := share > 0).any():
        mirrored = sample(image, opposite[inside & (borrowed > 0)], step)
        values[mixed] += ((mirrored - values[mixed]).T * share[mixed]).T
    return values


def _on_grid(values: Array, degradation: Degradation) -> Array:
    """Read a map of the frame where the small face's pixels lie."""
    grid = degradation.to_large(np.indices(degradation.low_shape(SHAPE))[::-1].transpose(1, 2, 0))
    return sample(values, grid.reshape(-1, 2)).reshape(grid.shape[:2] + values.shape[2:])


def _region(degradation: Degradation | None) -> Array:
    return region() if degradation is None else _on_grid(region(), degradation) > 0.5


@cache
def _continuation(degradation: Degradation | None) -> Callable[[Array], Array]:
    return continuation(_region(degradation))


@cache
def _triangles() -> Array:
    """Return the triangles between neighbouring pixels of the region."""
    pixel = np.arange(region().size).reshape(SHAPE)
    a, b, c, d = pixel[:-1, :-1], pixel[:-1, 1:], pixel[1:, :-1], pixel[1:, 1:]
    triangles = np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3)
    return triangles[region().ravel()[triangles].all(axis=1)]
