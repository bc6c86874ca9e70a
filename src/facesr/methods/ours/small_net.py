"""The kernel cascade's partner: a residual network that is small enough to train in NumPy.

Features are (channels, pixels). The pixels are those of all faces, row by row, with a blank after
each row and a blank row after each face. So a neighbour is always the same number of pixels away.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facesr.arrays import Array, Arrays, in_chunks
from facesr.methods.deep.grid import MID_GREY
from facesr.methods.deep.schedule import rate_at
from facesr.methods.deep.whitening import WHITENING_FACES, whitening
from facesr.methods.framework.task import Task
from facesr.methods.ours.augmentation import Samples
from facesr.methods.ours.head import Head
from facesr.methods.ours.optimiser import update

BLOCKS, WIDTH = 6, 24
SIDE, WAVES = 5, 4  # The first layer sees a square of pixels, and cosines of the place.
BLOCK = ("spread", "bias", "mix")  # A 3x3 convolution, its bias, and a 1x1 one after a ReLU.
BATCH, RATE = 5, 0.03


class SmallNet:
    """A residual network from (n, h, w) small faces to (n, H, W) large ones, in plain NumPy.

    It holds no weights: `learn` returns them as named arrays, and `estimate` takes them. `noise` is
    the small faces' RMS error, which says how closely a result should agree with them.
    """

    def __init__(self, task: Task, noise: float) -> None:
        self._head, self._shape = Head(task, noise, np.float32), task.low_shape
        self._real = np.pad(np.ones(self._shape, np.float32), (0, 1)).ravel()
        along = np.indices([n + 1 for n in self._shape]).reshape(2, -1) / np.c_[list(self._shape)]
        waves = np.cos(np.pi * np.arange(1, WAVES + 1)[:, None, None] * along)
        self._places = np.vstack([np.ones(len(self._real)), *waves])

    def learn(self, samples: Samples, region: Array | None, random: np.random.Generator) -> Arrays:
        """Return the weights after one pass over the samples."""
        weights = self.first_weights(samples.low[:WHITENING_FACES], random)
        states = {name: Arrays() for name in weights}
        batches = list(zip(*(in_chunks(field, BATCH) for field in samples), strict=True))
        for step, batch in enumerate(batches):
            rate = RATE * rate_at(step, len(batches))
            for name, gradient in self.gradients(weights, Samples(*batch), region).items():
                update(name, weights[name], gradient, states[name], rate)
        return weights

    def estimate(self, weights: Arrays, low: Array, move: Array) -> Array:
        """One face at a time, which keeps each free of the others."""
        faces = [self._forward(weights, face[None], move[None])[0] for face in low]
        return np.concatenate(faces)

    def first_weights(self, low: Array, random: np.random.Generator) -> Arrays:
        def drawn(*shape: int) -> Array:
            return random.uniform(-1, 1, shape) / np.sqrt(shape[-1])

        weights = {
            "basis": whitening(self._patches(low)) / 2,
            "first": drawn(WIDTH, SIDE**2 + len(self._places) + 3),
            "spread": drawn(BLOCKS, WIDTH, 9 * WIDTH),
            "bias": np.zeros((BLOCKS, WIDTH, 1)),
            "mix": drawn(BLOCKS, WIDTH, WIDTH),
            "last": np.zeros((self._head.factor**2, 9 * WIDTH)),
        }
        return {name: values.astype(np.float32) for name, values in weights.items()}

    def gradients(self, weights: Arrays, batch: Samples, region: Array | None) -> Arrays:
        """Return those of the mean over faces of sqrt(1 + the mean squared error)."""
        faces, inputs, streams, hidden = self._forward(weights, batch.low, batch.moves)
        errors = (faces - batch.high) * (True if region is None else region)
        errors /= errors.size * np.sqrt(1 + np.mean(errors**2, axis=(1, 2), keepdims=True))
        flow = self._unshuffled(self._head.backward(errors))
        found = {name: np.empty_like(weights[name]) for name in BLOCK}
        found["last"], flow = self._backward(weights["last"], streams[-1], flow)
        for block in reversed(range(BLOCKS)):
            found["mix"][block] = flow @ hidden[block].T
            inner = weights["mix"][block].T @ flow * (hidden[block] > 0)
            found["bias"][block] = inner.sum(axis=1, keepdims=True)
            filters = weights["spread"][block]
            found["spread"][block], branch = self._backward(filters, streams[block], inner)
            flow += branch
        return found | {"first": flow @ inputs.T}

    def _forward(
        self, weights: Arrays, low: Array, moves: Array
    ) -> tuple[Array, Array, list[Array], list[Array]]:
        """Return the faces, the first layer's inputs, and the features between and in blocks."""
        told = [np.tile(self._places, len(low)), 0.3 * moves.T.repeat(len(self._real), axis=1)]
        inputs = np.vstack([weights["basis"] @ self._patches(low), *told], dtype=np.float32)
        streams, hidden = [weights["first"] @ inputs], []
        for filters, bias, mix in zip(*(weights[name] for name in BLOCK), strict=True):
            hidden.append(np.maximum(filters @ self._neighbours(streams[-1]) + bias, 0))
            streams.append(streams[-1] + mix @ hidden[-1])
        detail = self._shuffled(weights["last"] @ self._neighbours(streams[-1]))
        return self._head(detail, low), inputs, streams, hidden

    def _backward(self, filters: Array, features: Array, flow: Array) -> tuple[Array, Array]:
        """Return the gradients of a convolution's filters and features, from its result's."""
        around, outputs = self._neighbours(flow), len(filters)
        of_filters = (around @ self._blanked(features).T).reshape(9, outputs, -1)[::-1]
        turned = filters.reshape(outputs, 9, -1)[:, ::-1].T.reshape(-1, 9 * outputs)
        return of_filters.swapaxes(0, 1).reshape(outputs, -1), self._blanked(turned @ around)

    def _patches(self, low: Array) -> Array:
        margin = (SIDE // 2, SIDE // 2 + 1)
        padded = np.pad(low / MID_GREY - 1, [(0, 0), margin, margin], "edge")
        return sliding_window_view(padded, (SIDE, SIDE), (1, 2)).reshape(-1, SIDE**2).T

    def _neighbours(self, features: Array) -> Array:
        """Return each pixel's 3x3 neighbours, (9 * channels, pixels)."""
        row, count = self._shape[1] + 1, features.shape[1]
        padded = np.zeros((len(features), count + 2 * row + 2), np.float32)
        padded[:, row + 1 : -row - 1] = self._blanked(features)
        starts = [down * row + across for down in range(3) for across in range(3)]
        return np.concatenate([padded[:, start : start + count] for start in starts])

    def _blanked(self, features: Array) -> Array:
        return (features.reshape(-1, len(self._real)) * self._real).reshape(features.shape)

    def _shuffled(self, features: Array) -> Array:
        (height, width), factor = self._shape, self._head.factor
        cells = features.reshape(factor, factor, -1, height + 1, width + 1)[..., :-1, :-1]
        return cells.transpose(2, 3, 0, 4, 1).reshape(-1, height * factor, width * factor)

    def _unshuffled(self, detail: Array) -> Array:
        (height, width), factor = self._shape, self._head.factor
        cells = detail.reshape(-1, height, factor, width, factor).transpose(2, 4, 0, 1, 3)
        return np.pad(cells, [(0, 0)] * 3 + [(0, 1)] * 2).reshape(factor**2, -1)
