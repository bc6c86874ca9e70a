import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, in_chunks
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.positions import PatchMethod
from facesr.solvers.neighbours import embedding_weights, smallest, squared_distances
from facesr.solvers.ridge import combine

# Training faces go through a layer this many at a time, since each is compared with all.
CHUNK = 1024


class LINE(PatchMethod):
    """Locality-constrained iterative neighbour embedding (Jiang, Hu, Wang and Han, 2014).

    Neighbours are sought among the large atoms, around the current estimate, and weighted to fit
    the input. Each further layer takes the last one's result as its input, and as its input-side
    dictionary what the last one made of each training face from all the others.
    """

    title = "LINE"
    face_counts = ("k",)

    k: int = Field(150, ge=1, description="nearest atoms")
    locality: float = Field(1e-5, ge=0, description="penalty for each unit of squared distance")
    later_locality: float = Field(0.04, ge=0, description="the same, after the first layer")
    ridge: float = Field(1e-9, gt=0, description="penalty, as a share of the atoms' spread")
    iterations: int = Field(5, ge=1, le=100, description="searches for neighbours in each layer")
    layers: int = Field(1, ge=1, le=10, description="1 is what the LM-CSS authors ran")

    def learn(self, training: Pairs, task: Task) -> Arrays:
        arrays = {"high": training.high.astype(np.float32), "input_0": training.low}
        for layer in range(self.layers - 1):
            inputs = arrays[f"input_{layer}"]
            chunks = in_chunks(np.arange(len(inputs)), CHUNK)
            arrays[f"input_{layer + 1}"] = np.vstack(
                [
                    self._layer(arrays, layer, inputs[left_out], task, left_out)
                    for left_out in chunks
                ]
            )
        return arrays

    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = low
        for layer in range(self.layers):
            faces = self._layer(arrays, layer, faces, task)
        return faces

    def _layer(
        self, arrays: Arrays, layer: int, inputs: Array, task: Task, left_out: Array | None = None
    ) -> Array:
        """`left_out` numbers the training face that each input is, and that it may not use."""
        grid, start = self.grid(task), inputs if layer else task.enlarge(inputs)
        patches = (
            self._refine(
                grid.cut(arrays[f"input_{layer}"], window.high if layer else window.low),
                grid.cut(arrays["high"], window.high),
                grid.cut(inputs, window.high if layer else window.low),
                grid.cut(start, window.high),
                self.later_locality if layer else self.locality,
                left_out,
            )
            for window in grid.windows
        )
        return grid.stitch(patches, len(inputs))

    def _refine(
        self,
        atoms: Array,
        high: Array,
        probes: Array,
        estimates: Array,
        locality: float,
        left_out: Array | None,
    ) -> Array:
        k = min(self.k, len(atoms) - (left_out is not None))
        for _ in range(self.iterations if k else 0):
            distances = squared_distances(estimates, high)
            if left_out is not None:
                distances[np.arange(len(left_out)), left_out] = np.inf
            nearest = smallest(distances, k)
            penalties = locality * np.take_along_axis(distances, nearest, axis=1)
            weights = embedding_weights(atoms, probes, nearest, self.ridge, penalties)
            estimates = combine(high, nearest, weights)
        return estimates
