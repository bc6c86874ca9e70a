"""Print the figures of docs/shape-free.md. Needs what derive_generic_face.py does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from derive_generic_face import Pair, pairs, plate
from scipy import ndimage
from scipy.interpolate import LinearNDInterpolator

from facesr.arrays import Array, to_bytes
from facesr.datasets.base import Picture
from facesr.datasets.fei_london import FEI, LONDON, FEILondon
from facesr.errors import exit_on_input_error
from facesr.imaging import shapefree
from facesr.imaging.colour import luma
from facesr.imaging.degradation import Degradation
from facesr.imaging.generic_face import SHAPE
from facesr.imaging.landmarks import anchors, mirrored
from facesr.imaging.locating import fit_locator, locate
from facesr.imaging.occlusion import continuation
from facesr.imaging.registration import crop
from facesr.imaging.sampling import sample
from facesr.storage import data_folder

SIDE = 289
DATASET, FACE, REGION = FEILondon(), shapefree.generic_face(), shapefree.region()


def compare(name: str, render: Callable[[Array, Array], Array], views: list[Pair]) -> None:
    """Correlate each turned view's rendering with the frontal one's; their lighting differs."""
    near, scores = REGION & (np.arange(SHAPE[1]) < SHAPE[1] // 2), []
    for pair in views:
        faces = np.array([render(view.image, view.landmarks) for view in pair], float)
        detail = ndimage.gaussian_filter(faces, (0, 1, 1))
        detail -= ndimage.gaussian_filter(faces, (0, 4, 4))
        parts = (faces[:, REGION], faces[:, near], detail[:, near])
        scores.append([np.corrcoef(part)[0, 1] for part in parts])
    errors = np.std(scores, axis=0) / np.sqrt(len(views) / 4)  # A person has four pairs.
    print(f"{name:28}", np.mean(scores, axis=0).round(3), "+-", errors.round(3))


def turned_faces(views: list[Pair]) -> None:
    print(f"{len(views)} turned views: whole face, near half, near half's detail")
    mean, continued = FACE.landmarks[:, :2], continuation(REGION)
    pixels = np.argwhere(REGION)[:, ::-1]
    affine = LinearNDInterpolator(mean, np.eye(68))(pixels)
    # The strip above the brows lies outside the landmarks' triangles.
    affine = np.where(np.isnan(affine), FACE.weights[REGION], affine)

    def flat(weights: Array, image: Array, landmarks: Array) -> Array:
        return continued(sample(image, weights @ landmarks, FACE.view(landmarks).step))

    compare("piecewise affine", partial(flat, affine), views)
    compare("smooth mesh, no depth", partial(flat, FACE.weights[REGION]), views)
    with patch.object(shapefree, "generic_face", return_value=plate(FACE.landmarks)):
        compare("depth at the landmarks only", shapefree.render, views)
    compare("render", shapefree.render, views)


def round_trip(pictures: list[Picture]) -> None:
    for part in (FEI, LONDON):
        errors = []
        for picture in (picture for picture in pictures if picture.name.startswith(part)):
            image = to_bytes(luma(DATASET.read(picture)[None])[0])
            landmarks = DATASET.landmarks(picture, image)
            face = shapefree.render(image, landmarks)
            restored, covered = shapefree.restore(face, landmarks, image.shape)
            errors.append(np.mean((restored[covered] - image[covered].astype(float)) ** 2))
        psnr = 10 * np.log10(255**2 / np.mean(errors))
        print(f"{part}: round trip {psnr:.1f} dB")


def squares(pictures: list[Picture]) -> tuple[Array, Array]:
    cut = []
    for picture in pictures:
        image = DATASET.read(picture)
        cut.append(
            crop(image, DATASET.landmarks(picture, image), SIDE, True, shapefree.EYE_DISTANCE)
        )
    return np.array([luma(image[None])[0] for image, _ in cut]), np.array([c[1] for c in cut])


def small_pictures(data: Path) -> None:
    images, shapes = squares(DATASET.pictures(data, "train"))
    images = np.r_[images, images[..., ::-1]]
    shapes = np.r_[shapes, mirrored(shapes, SIDE)]
    held_out, truth = squares(DATASET.pictures(data, "validation_probe"))
    print("landmark error in the frame's pixels: mean shape on the clicks, located")
    for scale in (4, 8, 16):
        shrink = Degradation(scale, kernel="pyramid")
        locator = fit_locator(shrink(images), shrink.to_small(shapes))
        clicks = shrink.to_small(np.array([anchors(shape) for shape in truth])).round()
        errors = [
            np.linalg.norm(shrink.to_large(locate(each, shrink(held_out), clicks)) - truth, axis=2)
            for each in ({**locator, "stages": locator["stages"][:0]}, locator)
        ]
        print(f"{scale:2}x", np.mean(errors, axis=(1, 2)).round(1))


if __name__ == "__main__":
    with exit_on_input_error():
        data = data_folder()
        tested = DATASET.pictures(data, "gallery") + DATASET.pictures(data, "probe")
        turned_faces(list(pairs(tested, data)))
        round_trip(tested)
        small_pictures(data)
