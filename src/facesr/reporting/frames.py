"""SSR2's figures on how a face is represented: the shape-free frame, and the pyramid."""

import numpy as np
from matplotlib.figure import Figure

from facesr.imaging import shapefree
from facesr.imaging.degradation import Degradation
from facesr.imaging.landmarks import anchors
from facesr.imaging.registration import warp
from facesr.reporting.faces import show, spread_out
from facesr.reporting.items import Item
from facesr.reporting.runs import Run
from facesr.reporting.style import panels

FACES, LEVELS = 4, 5


def frames(runs: list[Run], item: Item) -> Figure:
    """Figure 4: a crop by the eyes beside the shape-free face, and that face warped back."""
    photographs = runs[0].faces("photographs")
    assert photographs.landmarks is not None
    picks = spread_out(len(photographs), FACES)
    figure, axes = panels(4, FACES, width=1.9, height=1.9)
    for column, pick in zip(axes.T, picks, strict=True):
        picture, points = photographs.images[pick], photographs.landmarks[pick]
        face = shapefree.render(picture, points)
        restored, covered = shapefree.restore(face, points, picture.shape)
        left, right, _ = anchors(points)
        x, y = (right - left) / shapefree.EYE_DISTANCE
        turn = np.array([[x, y], [-y, x]])
        corner = (left + right) / 2 - np.multiply(shapefree.SHAPE, [0.5, 0.2]) @ turn
        cropped = warp(picture, np.vstack([turn, corner]), shapefree.SHAPE)
        shown = picture, cropped, face * shapefree.region(), restored * covered
        for axis, image in zip(column, shown, strict=True):
            show(axis, image)
        column[0].plot(*points.T, ".", color="tab:orange", markersize=2)
    names = "Landmarks", "Cropped by the eyes", "Shape-free", "Warped back"
    for axis, name in zip(axes[:, 0], names, strict=True):
        axis.set_ylabel(name)
    return figure


def pyramid(runs: list[Run], item: Item) -> Figure:
    """Figure 5: the levels of some faces' Gaussian pyramids, each enlarged to the same size."""
    truth = runs[0].faces("truth")
    faces = truth.images[spread_out(len(truth), FACES)]
    figure, axes = panels(FACES, LEVELS, width=1.7, height=1.7)
    for level, column in enumerate(axes.T):
        shrunk = Degradation(2**level, kernel="pyramid")(faces) if level else faces
        for axis, face in zip(column, shrunk, strict=True):
            show(axis, face, truth.region)
        column[0].set_title("G{}: {} x {}".format(level, *shrunk.shape[2:0:-1]), fontsize=10)
    return figure
