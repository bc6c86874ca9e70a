"""Registered faces, with who and what each one is."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from facesr.arrays import Array, Shape
from facesr.storage import PathLike, load_archive, save_archive

MIRRORED = " (mirrored)"  # Ends the name of a mirror image.
# The fields that have an item for each face.
EACH_FACE = (
    *("images", "names", "subjects", "folds", "landmarks", "groups", "small"),
    *("anchors", "originals"),
)


@dataclass(frozen=True, eq=False)
class FaceSet:
    """n faces of one size and their labels: what one step of a run hands to the next.

    The step `register` makes one from a dataset's pictures. Shrinking and upscaling change its
    `images` through `showing`, and the labels travel with them.
    """

    images: Array  # (n, H, W) or (n, H, W, 3)
    names: Array  # (n,): the pictures' names in their dataset.
    subjects: Array  # (n,): whom they show.
    folds: Array  # (n,): a probe is upscaled with the training faces of its own fold.
    checksum: str  # Of the files that the faces came from.
    shape: Shape  # Of the faces before any shrinking.
    landmarks: Array | None = None  # (n, points, 2), for faces that are not in a common frame.
    seconds: float = 0  # The CPU time that upscaling them took.
    groups: Array | None = None  # (n,): scores are broken down by these.
    region: Array | None = None  # (H, W): the pixels that show the face, if not all do.
    small: Array | None = None  # The small faces, if they are not these ones shrunk.
    hidden: Array | None = None  # (h, w): the pixels of small faces that an occlusion reaches.
    # These two are for pictures that were used as they are, in a frame that facesr does not know.
    anchors: Array | None = None  # (n, 3, 2): the large faces' eyes and mouth, NaN if not given.
    originals: Array | None = None  # (n,): their files, in which a detector can find the rest.

    def __len__(self) -> int:
        return len(self.images)

    @property
    def cut_out(self) -> Array:
        """The large faces, black outside their region."""
        return self.images if self.region is None else (self.images.T * self.region.T[..., None]).T

    def showing(self, images: Array, seconds: float = 0) -> "FaceSet":
        """Return the same faces in other pictures, such as shrunk or upscaled ones."""
        return replace(self, images=images, seconds=seconds, small=None, hidden=None)

    def joined(self, other: "FaceSet") -> "FaceSet":
        """Return these faces and then the others, which are in the same frame."""
        mine, theirs = vars(self), vars(other)
        each = (key for key in EACH_FACE if mine[key] is not None)
        both: dict[str, Any] = {key: np.concatenate([mine[key], theirs[key]]) for key in each}
        return replace(self, **both)

    def save(self, path: PathLike) -> None:
        arrays = {key: value for key, value in vars(self).items() if isinstance(value, np.ndarray)}
        save_archive(path, {key: vars(self)[key] for key in vars(self).keys() - arrays}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> "FaceSet":
        header, arrays = load_archive(path)
        fields: dict[str, Any] = header | arrays | {"shape": tuple(header["shape"])}
        return cls(**fields)
