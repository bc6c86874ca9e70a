"""Array types, and what counts as a batch of faces."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facesr.errors import InputError

Array = NDArray[Any]
Arrays = dict[str, Array]
Shape = tuple[int, int]

# A deviation or length below this is rounding error on something flat.
FLAT = 1e-9
# Whole sets of faces are held as bytes, and only this many at a time as floats.
CHUNK = 256
# Methods and recognisers prepare their dictionary or gallery at each call, so they get more.
METHOD_CHUNK = 1024
# Values on a scale that ends at 1 stay below this, even with noise or ringing.
UNIT_LIMIT = 2


def as_faces(faces: ArrayLike, what: str) -> Array:
    """Return `faces` as a checked (n, H, W) or (n, H, W, 3) array on the 0-255 scale."""
    try:
        batch = np.asarray(faces)
    except ValueError:
        raise InputError(f"the {what} must all have one size") from None
    if batch.dtype.kind not in "uif":
        raise InputError(f"the {what} must be numbers from 0 to 255, not of type {batch.dtype}")
    if batch.ndim < 3 or batch.shape[3:] not in ((), (3,)) or 0 in batch.shape[1:]:
        raise InputError(
            f"the {what} must have shape (n, H, W) or (n, H, W, 3), not {batch.shape}; "
            "a single face is face[None]"
        )
    darkest, brightest = batch.min(initial=0), batch.max(initial=0)
    if not np.isfinite([darkest, brightest]).all():
        raise InputError(f"the {what} contain NaN or infinite values")
    # Noise and unclipped filters overshoot a little; other scales overshoot a lot.
    if darkest < -128 or brightest > 384:
        raise InputError(f"the {what} run from {darkest:g} to {brightest:g}; scale them to 0-255")
    # An 8-bit face that is as dark as this has whole levels.
    if _is_unit_range(darkest, brightest) and any(map(_has_fractions, in_chunks(batch))):
        raise _unit_range_error(what, darkest)
    return batch


def check_same_scale(faces: Array, reference: Array, what: str) -> None:
    """Refuse `faces` that run from 0 to 1 or so, even rounded, if their `reference` is not dark.

    The reference is the same faces at another size. Only the range counts, not the likeness.
    """
    if _is_unit_range(faces.min(initial=0), faces.max(initial=0)) and faces.any():
        brightness = reference.mean(axis=tuple(range(1, reference.ndim)))
        if brightness.max() > 2 * UNIT_LIMIT:
            raise _unit_range_error(what, faces.min())


def _unit_range_error(what: str, darkest: float) -> InputError:
    start = -1 if darkest < -0.5 else 0
    return InputError(f"the {what} run from {start} to 1, or about that; scale them to 0-255")


def _is_unit_range(darkest: float, brightest: float) -> bool:
    """Whether values stay within 0 to 1 or -1 to 1, as other libraries' do, or overshoot those."""
    return darkest > -UNIT_LIMIT and brightest < UNIT_LIMIT


def _has_fractions(values: Array) -> bool:
    return bool(np.abs(values - np.round(values)).max() > 0.5 / 255)


def to_levels(values: Array) -> Array:
    """Round to the 256 grey levels, halves upwards as MATLAB does, and keep the float type."""
    # The nudge makes an exact half round up whatever order its sum was taken in.
    levels = values + (0.5 + 1e-9)
    return np.floor(levels, out=levels).clip(0, 255, out=levels)


def to_bytes(values: Array) -> Array:
    return to_levels(values).astype(np.uint8)


def region_or_all(region: Array | None, shape: tuple[int, ...]) -> Array:
    return np.ones(shape, bool) if region is None else region


def as_rows(images: Array) -> Array:
    """Flatten each image of a batch into one row."""
    return images.reshape(len(images), np.prod(images.shape[1:]))


def thinning(count: int, most: int) -> slice:
    """Return the slice that keeps no more than `most` of `count` items, evenly spaced."""
    return slice(None, None, math.ceil(count / most))


def chunk_slices(count: int, size: int = CHUNK) -> list[slice]:
    """Return slices of `size` items each, and of the rest."""
    return [slice(first, first + size) for first in range(0, count, size)]


def in_chunks(batch: Array, size: int = CHUNK) -> list[Array]:
    return [batch[part] for part in chunk_slices(len(batch), size)]


def chunkwise(function: Callable[[Array], Array], batch: Array, size: int = CHUNK) -> Array:
    """Return `function(batch)`, for a function that treats each item by itself."""
    first = function(batch[:size])
    if len(batch) <= size:
        return first
    whole = np.empty((len(batch), *first.shape[1:]), first.dtype)
    whole[:size] = first
    for part in chunk_slices(len(batch), size)[1:]:
        whole[part] = function(batch[part])
    return whole


def lengths(rows: Array) -> Array:
    """Return the length along the last axis, which is kept."""
    return np.sqrt(np.einsum("...i,...i", rows, rows))[..., None]


def unit_length(rows: Array, shortest: float = FLAT) -> Array:
    """Return each row divided by its length, or by `shortest` if that is more."""
    return rows / np.maximum(lengths(rows), shortest)
