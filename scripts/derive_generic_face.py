"""Derive src/facesr/imaging/generic-face.txt from the training subjects of `fei_london`.

Needs dlib, and London's four three-quarter folders beside its two frontal ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage, sparse
from scipy.interpolate import RBFInterpolator
from scipy.sparse.linalg import spsolve

from facesr.arrays import Array, as_rows
from facesr.datasets.base import Picture
from facesr.datasets.fei_london import LONDON, FEILondon
from facesr.errors import InputError, exit_on_input_error
from facesr.imaging.colour import luma
from facesr.imaging.generic_face import FEATURES, SHAPE, SPACING, TABLE, GenericFace
from facesr.imaging.landmarks import OPPOSITE, anchors, mirrored
from facesr.imaging.reading import read_image
from facesr.imaging.resize import cubic_matrix
from facesr.imaging.sampling import sample
from facesr.imaging.shapefree import EYE_DISTANCE, region
from facesr.storage import data_folder, write_text

CENTRE, EYE_ROW = (SHAPE[1] - 1) / 2, 46
LATTICE = (SHAPE[0] // SPACING + 1, SHAPE[1] // SPACING + 1)
OFFSETS = np.arange(-16, 61, 2)  # The changes of depth that are tried at each pixel.
STIFFNESS = 2  # The cost of bending the depths, against that of leaving the best scores.


@dataclass
class Photograph:
    image: Array
    landmarks: Array

    def mirrored(self) -> "Photograph":
        return Photograph(self.image[:, ::-1], mirrored(self.landmarks, self.image.shape[1]))


Pair = tuple[Photograph, Photograph]


def pairs(pictures: list[Picture], data: Path) -> Iterator[Pair]:
    """Yield London's frontal and turned views, in grey, mirrored so that all look to the right."""
    dataset = FEILondon()

    def grey(image: Array) -> Array:
        return luma(image[None])[0].round().astype(np.uint8)

    for picture in pictures:
        if picture.name.startswith(LONDON):
            image = dataset.read(picture)
            front = Photograph(grey(image), dataset.landmarks(picture, image))
            expression, person = picture.path.parent.name.split("_")[0], picture.path.name[:3]
            paths = sorted(data.glob(f"{LONDON}/{expression}_*_3quarter/{person}_*.jpg"))
            if len(paths) != 2:
                raise InputError(f"{picture.path}: its two three-quarter views are missing")
            for image in map(read_image, paths):
                try:
                    turned = Photograph(grey(image), dataset.detect(image))
                except InputError:
                    continue
                looks_right = turned.landmarks[30, 0] > anchors(turned.landmarks)[:2, 0].mean()
                yield (front, turned) if looks_right else (front.mirrored(), turned.mirrored())


def mean_shape(shapes: Array) -> Array:
    """Average the shapes and their mirror images, with the eyes at their places in the frame."""
    eyes = np.array([anchors(shape)[:2] for shape in shapes]) @ [1, 1j]
    mean = ((shapes @ [1, 1j] - eyes.mean(axis=1, keepdims=True)) / np.diff(eyes)).mean(axis=0)
    mean = (mean - mean[OPPOSITE].conj()) / 2 * EYE_DISTANCE
    return np.c_[CENTRE + mean.real, EYE_ROW + mean.imag].round(1)


def landmark_depths(views: list[Pair]) -> Array:
    """Factorise what no flat map from the front explains into a depth and a direction."""
    parallax, widths = [], []
    for front, turned in views:
        flat = np.c_[front.landmarks, np.ones(68)]
        affine = np.linalg.lstsq(flat[FEATURES], turned.landmarks[FEATURES])[0]
        height = np.linalg.norm(affine[1])
        eye_distance = np.linalg.norm(np.diff(anchors(front.landmarks)[:2], axis=0))
        parallax += list(
            (turned.landmarks - flat @ affine).T * EYE_DISTANCE / eye_distance / height
        )
        widths.append(np.linalg.norm(affine[0]) / height)
    moves = np.array(parallax)
    directions = np.linalg.svd(moves[:, FEATURES], full_matrices=False)[0][:, 0]
    # A face narrows by the cosine of its turn, and its parallax is the sine times its depth.
    directions *= np.sqrt(1 - np.mean(widths) ** 2) / directions[::2].mean()
    depths = directions @ moves / (directions @ directions)
    depths[9:17] = depths[7::-1]  # The far jaw is out of sight.
    return (depths + depths[OPPOSITE]) / 2


def texture(image: Array, sources: Array) -> Array:
    """Return the fine detail of the near half of the face, at an even contrast."""
    near = sources[:, : SHAPE[1] // 2 + 1]
    seen = sample(image, near.reshape(-1, 2)).reshape(near.shape[:2])
    detail = seen - ndimage.uniform_filter(seen, 9)
    return detail / np.sqrt(ndimage.uniform_filter(detail**2, 13) + 1)


def agreement(face: GenericFace, views: list[Pair]) -> Array:
    """Return the covariance of the views' textures at each pixel, for each change of its depth.

    Shading moves with the view, but is much the same on everyone. Moles and freckles are not.
    """
    products, fronts, sides = np.zeros((3, len(OFFSETS), SHAPE[0], SHAPE[1] // 2 + 1))
    for front, turned in views:
        first, second = face.camera(front.landmarks), face.camera(turned.landmarks)
        # A change of depth moves the frontal view too, a little; only the difference shows.
        direction = second[2] - np.linalg.solve(first[:2].T, first[2]) @ second[:2]
        ahead, aside = (ndimage.uniform_filter(p.image.astype(float), 3) for p in (front, turned))
        wanted = texture(ahead, face.view(front.landmarks).sources)
        sources = face.view(turned.landmarks).sources
        seen = np.array([texture(aside, sources + offset * direction) for offset in OFFSETS])
        products += wanted * seen
        fronts += wanted
        sides += seen
    return (products - fronts * sides / len(views)) / len(views)


def relief(scores: Array, landmarks: Array) -> Array:
    """Return the smooth change of depth, on the lattice, that follows the best `scores`."""
    scores = ndimage.gaussian_filter(scores, (1, 4, 2))
    best, trust = OFFSETS[scores.argmax(axis=0)], scores.max(axis=0).clip(0)
    best, trust = (np.c_[half, half[:, -2::-1]][region()] for half in (best, trust))

    def reader(points: Array) -> sparse.csr_array:
        x, y = (cubic_matrix(n, at / SPACING) for n, at in zip(LATTICE, points.T, strict=True))
        return sparse.csr_array(as_rows(y[:, :, None] * x[:, None]))

    pixels, pinned = reader(np.argwhere(region())[:, ::-1]), reader(landmarks)
    curve = np.diff(np.eye(LATTICE[0]), 2, axis=0)
    prior = STIFFNESS * sparse.kronsum(*[curve.T @ curve] * 2) + 1000 * pinned.T @ pinned
    weights = trust
    for _ in range(10):  # Reweighting lets go of the pixels whose best score is a stray one.
        change = spsolve(pixels.T * weights @ pixels + prior, pixels.T @ (weights * best))
        weights = trust / (1 + ((pixels @ change - best) / 8) ** 2)
    return change.reshape(LATTICE)


def plate(landmarks: Array) -> GenericFace:
    """Return the face that is a thin plate through these (68, 3) points."""
    lattice = SPACING * np.indices(LATTICE)[::-1].reshape(2, -1).T
    depths = RBFInterpolator(landmarks[:, :2], landmarks[:, 2])(lattice)
    return GenericFace(landmarks, depths.reshape(LATTICE))


def derive(shapes: Array, views: list[Pair]) -> GenericFace:
    mean = mean_shape(shapes)
    first = plate(np.c_[mean, landmark_depths(views)])
    return GenericFace(first.landmarks, first.depths + relief(agreement(first, views), mean))


def write(face: GenericFace) -> None:
    def lines(rows: Array) -> list[str]:
        return [" ".join(f"{value:6.1f}" for value in row) for row in rows]

    text = [
        "# The 68 landmarks: x, y and depth. Written by scripts/derive_generic_face.py.",
        *lines(face.landmarks),
        f"# Depth at every {SPACING}th pixel, from the left edge to the middle.",
        *lines(face.depths[:, : LATTICE[1] // 2 + 1]),
    ]
    write_text(TABLE, "\n".join(text) + "\n")


if __name__ == "__main__":
    with exit_on_input_error():
        training = FEILondon().pictures(data_folder(), "train")
        shapes = np.array([picture.landmarks for picture in training])
        write(derive(shapes, list(pairs(training, data_folder()))))
