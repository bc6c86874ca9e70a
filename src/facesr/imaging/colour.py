"""Luma and chroma. Methods work on luma alone."""

from collections.abc import Sequence

import numpy as np

from facesr.arrays import Array, in_chunks, to_levels

BT601 = np.array([0.299, 0.587, 0.114])
CHUNK = 32  # Faces whose three planes are floats at one time.


def luma(faces: Array, kind: type = np.float64) -> Array:
    """Return the (n, H, W) brightness of grey or RGB faces, on their own scale."""
    if faces.ndim != 4:
        return faces.astype(kind)
    grey: Array = np.empty(faces.shape[:3], kind)
    for colour, part in zip(in_chunks(faces, CHUNK), in_chunks(grey, CHUNK), strict=True):
        np.matmul(colour, BT601, out=part)
    return grey


def chroma(faces: Array) -> Array:
    """Return what RGB faces have besides luma: a linear function of Cb and Cr, in three planes."""
    return faces - luma(faces)[..., None]


def stack_faces(faces: Sequence[Array]) -> Array:
    """Return a batch of the faces, all in colour if any is."""
    if all(face.ndim == 2 for face in faces):
        return np.array(faces)
    return np.array([face if face.ndim == 3 else np.dstack([face] * 3) for face in faces])


def grey_levels(faces: Array) -> Array:
    """Return the 8-bit grey version of faces, on which they are scored, as floats."""
    return to_levels(luma(faces))
