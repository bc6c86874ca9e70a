import math
from itertools import pairwise

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, Shape
from facesr.imaging.patch_match import match_patches, paste_patches
from facesr.imaging.resize import imresize
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task
from facesr.methods.parts.back_projection import BackProjection, back_project

# A patch looks for its match this many octaves down the pyramid.
OCTAVES = 3
# Each enlargement has this many rounds fewer than the last, until only this many are left.
FEW_ROUNDS = 3


class SelfEx(Method):
    """Super-resolution from transformed self-exemplars (Huang, Singh and Ahuja, 2015).

    The face grows in small steps. Each patch of its bicubic enlargement is found, deformed, in a
    blurred coarser level of the face's own pyramid, and is replaced from that level's sharp
    version. Faces have no vanishing points, so the paper's perspective term is absent.
    """

    title = "SelfEx"

    levels: int = Field(3, ge=1, le=8, description="enlargements for each doubling of the size")
    rounds: int = Field(12, ge=0, le=100, description="of PatchMatch in the first enlargement")
    strength: float = Field(0.5, ge=0, le=1, description="share of the matches in an enlargement")
    back_projections: int = Field(20, ge=0, le=1000, description="steps after each enlargement")
    seed: int = Field(0, ge=0, description="seed for the random search")

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        scale = task.degradation.scale
        count = max(round(self.levels * math.log2(scale)), 1)
        ratio, depth = scale ** (1 / count), OCTAVES * self.levels
        shapes = [_shrunk(task.shape, ratio**i) for i in range(count + depth, -1, -1)]
        projections = [BackProjection(task, shape) for shape in shapes[-count:]]
        # The pyramid is bicubic, so it starts from a face without the degradation's own blur.
        faces = back_project(task.enlarge(low), low, task, self.back_projections)
        for face, small in zip(faces, low, strict=True):
            random = np.random.default_rng(self.seed)
            sharp: list[Array] = []  # The finest level comes first.
            blurred: list[Array] = []
            for level, (coarser, shape) in enumerate(pairwise(shapes), start=-depth):
                if level < 0:
                    image = _resize(face, shape)
                else:
                    image = _resize(sharp[0], shape)
                    rounds = max(self.rounds - FEW_ROUNDS * level, min(self.rounds, FEW_ROUNDS))
                    matches, _ = match_patches(image, blurred[:depth], ratio**0.5, rounds, random)
                    image += self.strength * (paste_patches(matches, sharp[:depth]) - image)
                    image = projections[level](image[None], small[None], self.back_projections)[0]
                sharp.insert(0, image)
                blurred.insert(0, _resize(_resize(image, coarser), shape))
            face[:] = sharp[0]
        return faces


def _shrunk(shape: Shape, factor: float) -> Shape:
    rows, columns = (max(round(length / factor), 1) for length in shape)
    return rows, columns


def _resize(image: Array, shape: Shape) -> Array:
    return imresize(image[None], shape)[0]
