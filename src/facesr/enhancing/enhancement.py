"""From a picture and the points of its faces to the enlarged picture."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from PIL import Image

from facesr.arrays import Array, as_faces, to_bytes
from facesr.enhancing.blending import Enlargement, Inset, check_face_size, check_output_size
from facesr.enhancing.clicking import click_faces
from facesr.enhancing.corruption import MARGIN, Corruption, within
from facesr.enhancing.masks import grown, read_mask, without_hidden
from facesr.enhancing.options import Options
from facesr.enhancing.outline import Outline
from facesr.enhancing.point_files import PointFile
from facesr.enhancing.record import describe, describe_face
from facesr.enhancing.sources import FileOrArray, array_of, path_of
from facesr.enhancing.upscaling import FaceUpscaler, SmallFace
from facesr.errors import InputError, about
from facesr.imaging.colour import luma
from facesr.imaging.detector import detect_faces
from facesr.imaging.patches import Box
from facesr.imaging.points import Points
from facesr.imaging.reading import Photo, decode_image, read_photo
from facesr.storage import PathLike

# Below this deviation, in grey levels, a face would come from the training faces alone.
FLAT_FACE = 0.5


@dataclass(frozen=True, eq=False)
class EnhancedFace:
    """One face of an `Enhancement`, cut out of the enlarged picture."""

    points: Points  # In the input's pixels.
    box: Box  # The rows and columns of the input that `bicubic` and `pixels` show.
    bicubic: Array  # (H, W) or (H, W, 3) bytes: that box, only interpolated.
    pixels: Array  # The same with the face's detail blended in.
    # (H, W), if asked for: 90% of true brightnesses lie within this many grey levels of `pixels`.
    uncertainty: Array | None
    inset: Inset
    record: dict[str, Any]  # This face's item in the record's `faces`.


@dataclass(frozen=True, eq=False)
class Enhancement:
    """The result of `enhance` for one picture. The whole enlargement is made on first use."""

    original: Array  # (h, w) or (h, w, 3) bytes: the upright input.
    faces: list[EnhancedFace]
    record: dict[str, Any]  # JSON data on what went in and what was done.
    _background: Image.Image
    _enlargement: Enlargement

    @cached_property
    def picture(self) -> Array:
        """(H, W) or (H, W, 3) bytes: the whole picture, enlarged, with the faces blended in."""
        return np.asarray(self.image())

    def image(self) -> Image.Image:
        """The same as a Pillow image."""
        width, height = self._background.size
        check_output_size(width * height, self._enlargement.scale)
        image = self._enlargement.bicubic(self._background, np.s_[0:height, 0:width])
        for face in self.faces:
            rows, columns = self._enlargement.box(face.box)
            face.inset.onto(image, (columns.start, rows.start))
        return image


def enhance(
    picture: FileOrArray,
    points: FileOrArray | Literal["detect", "click"],
    *,
    mask: FileOrArray | None = None,
    faces: PathLike = "orl",
    **options: Any,
) -> Enhancement:
    """Enlarge a picture, a file, Pillow image or array from 0 to 255, and add detail to its faces.

    `points` are (x, y) from 0: both eyes and the mouth, or 5 or 68 points; a list of such, one for
    each face; a file of them; "detect"; or "click". `mask` is True or white where a face is hidden.
    `options` are the fields of `Options`: scale, method, settings, noise, blur, frame and
    uncertainty.
    """
    found: Sequence[Points] | str
    if isinstance(points, str) and points in ("detect", "click"):
        found = points
    elif file := path_of(points):
        found = PointFile(file).faces(path_of(picture))
    else:
        found = Points.several(points)
    faces = os.fspath(faces) if isinstance(faces, os.PathLike) else faces
    return Enhancer(Options(faces=faces, **options))(picture, found, mask)


class Enhancer:
    """Enhances any number of pictures with the same `Options`, preparing the training faces once.

    Call it with a picture, and its faces' `Points` or else "detect" or "click".
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self._upscaler, self._enlargement = FaceUpscaler(options), Enlargement(options.scale)
        self.training = self._upscaler.training

    def __call__(
        self, picture: FileOrArray, points: Sequence[Points] | str, mask: FileOrArray | None = None
    ) -> Enhancement:
        file = path_of(picture)
        photo = read_photo(file, frame=self.options.frame) if file else _photo(picture)
        with about(file or "the picture"):
            found = _find(points, photo.pixels) if isinstance(points, str) else points
            shape = photo.pixels.shape[:2]
            hidden = np.zeros(shape, bool) if mask is None else read_mask(mask, shape)
            for number, face in enumerate(found, 1):
                with about(f"face {number}"):
                    _check(face, photo.pixels, hidden, self.options.scale)
            visible = photo
            if mask is not None:
                # Interpolation reaches two pixels beyond a face's box.
                boxes = [grown(Outline.of(face).box(shape), 3) for face in found]
                visible = replace(photo, pixels=without_hidden(photo.pixels, hidden, boxes))
            background = Image.fromarray(visible.pixels)
            faces = [self._enhance(visible, background, hidden, face) for face in found]
        origin = points if isinstance(points, str) else "given"
        record = describe(picture, photo.pixels, mask, hidden, origin, self._upscaler)
        record["faces"] = [face.record for face in faces]
        return Enhancement(photo.pixels, faces, record, background, self._enlargement)

    def _enhance(
        self, photo: Photo, background: Image.Image, hidden: Array, points: Points
    ) -> EnhancedFace:
        outline = Outline.of(points)
        box = outline.box(hidden.shape)
        small = SmallFace(
            photo.pixels[box],
            replace(points, xy=points.xy - [box[1].start, box[0].start]),
            outline.inside(box) & ~hidden[box],
            hidden[box],
            self._corruption(photo, hidden, outline, box),
        )
        large, widths, how = self._upscaler(small)
        inset = self._enlargement.place(large, box, outline)
        blended = self._enlargement.bicubic(background, box)
        bicubic = np.asarray(blended)
        inset.onto(blended)
        pixels = np.asarray(blended)
        again = [self._enlargement.shrunk(each, box) for each in (pixels, bicubic)]
        fitted = {"training": how, "working_scale": len(large) // len(small.pixels)}
        record = describe_face(points, box, small, *again) | fitted
        if widths is not None:
            widths = np.asarray(self._enlargement.place(widths, box, outline).face)
            mean = np.average(widths, weights=np.asarray(inset.weights))
            record["mean_uncertainty"] = round(float(mean), 1)
        return EnhancedFace(points, box, bicubic, pixels, widths, inset, record)

    def _corruption(self, photo: Photo, hidden: Array, outline: Outline, box: Box) -> Corruption:
        x, y = outline.centre.round().astype(int).tolist()
        around = grown(np.s_[y:y, x:x], MARGIN)
        grey, stated = luma(photo.pixels[around][None])[0], within(photo.quantisation, around)
        corruption = Corruption.measured(grey, ~hidden[around], stated, self.options.noise)
        inner = np.s_[box[0].start - around[0].start :, box[1].start - around[1].start :]
        return replace(corruption, quantisation=within(corruption.quantisation, inner))


def _photo(picture: Any) -> Photo:
    if isinstance(picture, Image.Image):
        return decode_image(picture)
    pixels = array_of(picture, "picture")
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,)):
        raise InputError(f"the picture should have shape (H, W) or (H, W, 3), not {pixels.shape}")
    as_faces(pixels[None], "picture's pixels")
    return Photo(pixels if pixels.dtype == np.uint8 else to_bytes(pixels))


def _find(way: str, pixels: Array) -> list[Points]:
    if way == "click":
        return Points.several(click_faces(pixels))
    if not (found := detect_faces(pixels)):
        raise InputError("the detector finds no face, as often with tiny ones; give the points")
    return Points.several(found)


def _check(points: Points, pixels: Array, hidden: Array, scale: float) -> None:
    points.check(hidden.shape)
    outline = Outline.of(points)
    box = outline.box(hidden.shape)
    check_face_size(hidden[box].shape, scale)
    inside = outline.inside(box)
    seen = luma(pixels[box][None])[0, inside & ~hidden[box]]
    if len(seen) < inside.sum() / 5:
        raise InputError("the mask hides nearly all of it; white marks what is hidden")
    if seen.std() < FLAT_FACE:
        raise InputError("it has no contrast, so any face would come from the training set alone")
