import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, as_rows, unit_length
from facesr.evaluation.cosine import cosine_distances, fit_whitening, whiten
from facesr.evaluation.recogniser import Examples, Recogniser
from facesr.imaging.colour import grey_levels
from facesr.imaging.resize import filter_matrix

# Cycles for each pixel, and directions: each pair is one of the 40 filters.
FREQUENCIES = 0.25 / np.sqrt(2) ** np.arange(5)
ANGLES = np.arange(8) * np.pi / 8
NEGLIGIBLE = 1e-6  # Single precision loses as much.


class Gabor(Recogniser):
    """Gabor magnitudes, PCA and the Mahalanobis cosine, as in Štruc's PhD toolbox."""

    title = "Gabor"
    colour = False
    learns = True

    components: int = Field(400, ge=1, description="principal components, if the examples allow")
    shrink: int = Field(8, ge=1, description="pixels between the samples of each magnitude map")

    def fit(self, examples: Examples) -> Arrays:
        return fit_whitening(gabor_features(examples.faces, self.shrink), self.components)

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        return whiten(arrays, gabor_features(faces, self.shrink))

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)


def gabor_features(faces: Array, shrink: int) -> Array:
    """Return a row for each face: every filter's magnitudes, shrunk and standardised."""
    height, width = faces.shape[1:3]
    scales = [_Filters(frequency, height, width) for frequency in FREQUENCIES]
    rows, columns = _bilinear_matrix(height, shrink), _bilinear_matrix(width, shrink)
    maps = np.empty((len(faces), len(scales), len(ANGLES), len(rows), len(columns)), np.float32)
    for i in range(len(faces)):
        face = grey_levels(faces[i : i + 1])[0].astype(np.float32)
        maps[i] = [rows @ filters.magnitudes(face) @ columns.T for filters in scales]
    samples = len(rows) * len(columns)
    flat = maps.reshape(-1, samples)
    standardised = unit_length(flat - flat.mean(axis=1, keepdims=True)) * (samples - 1) ** 0.5
    return as_rows(standardised.reshape(maps.shape))


class _Filters:
    """The filters of one frequency, less a gain that standardising undoes.

    A magnitude is that of the face times a plane wave, under a Gaussian blur. Wave and blur both
    act on rows and columns apart, and the blur is so wide that few of its eigenvectors matter.
    """

    def __init__(self, frequency: float, height: int, width: int) -> None:
        self.down, self.rows = _factors(frequency, height, np.sin(ANGLES))
        across, columns = _factors(frequency, width, np.cos(ANGLES))
        # Complex numbers, seen as pairs of real ones, multiply a real matrix in half the time.
        self.across = np.ascontiguousarray(across.reshape(-1, width).T).view(np.float32)
        self.columns = np.ascontiguousarray(columns.T, np.complex64)

    def magnitudes(self, face: Array) -> Array:
        """Return (angles, H, W) magnitudes for an (H, W) face."""
        narrow = (face @ self.across).view(np.complex64).reshape(len(face), len(ANGLES), -1)
        wide = self.down @ narrow.swapaxes(0, 1) @ self.columns
        return np.abs((self.rows @ wide.view(np.float32)).view(np.complex64))


def _factors(frequency: float, length: int, directions: Array) -> tuple[Array, Array]:
    """Return the maps onto the blur's eigenvectors, (angles, few, length), and the one back."""
    cycles = frequency * np.arange(length)
    strengths, vectors = np.linalg.eigh(np.exp(-(np.subtract.outer(cycles, cycles) ** 2) / 2))
    kept = strengths > NEGLIGIBLE * strengths[-1]
    waves = np.exp(-2j * np.pi * directions[:, None, None] * cycles)
    onto = (vectors * strengths).T[kept] * waves
    return onto.astype(np.complex64), vectors[:, kept].astype(np.float32)


def _bilinear_matrix(length: int, shrink: int) -> Array:
    """Return MATLAB's antialiased bilinear resize to `length // shrink` samples, at least two."""
    samples = max(length // shrink, 2)
    step = length / samples
    centres = (np.arange(samples)[:, None] + 0.5) * step - 0.5
    taps = centres.astype(int) + np.arange(-int(step) - 1, int(step) + 2)
    weights = np.maximum(step - np.abs(taps - centres), 0)
    weights /= weights.sum(axis=1, keepdims=True)
    return filter_matrix(length, taps, weights, "mirror").astype(np.float32)
