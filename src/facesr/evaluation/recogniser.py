"""The contract that every face recogniser keeps."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from facesr.arrays import Array, Arrays
from facesr.evaluation.metric import AUC, RANK1, MetricInfo
from facesr.settings import Settings


@dataclass(frozen=True)
class Examples:
    """Faces of people outside the gallery and the probes, for a recogniser to learn from."""

    faces: Array  # (n, H, W) or (n, H, W, 3) bytes.
    subjects: Array  # (n,)
    # For a cross-resolution recogniser: the same faces, shrunk like the probes and interpolated.
    enlarged: Array | None = None


class Recogniser(Settings):
    """Turns faces into features, and features into distances. A subclass needs three things:

        class Brightness(Recogniser):
            title = "Mean grey level"

            def describe(self, arrays, faces, probes):
                return faces.reshape(len(faces), -1).mean(axis=1, keepdims=True)

            def distances(self, probes, gallery):
                return np.abs(probes - gallery.T)

    `faces` are bytes, (n, H, W) or RGB (n, H, W, 3), and all in the dataset's frame: 67x67 unless
    it has its own. They come a part at a time, so each must be described by itself. A field of
    the subclass is a setting, as in `recogniser.lbp.grid=5`.

    One that learns sets `learns` and writes `fit`. A network that wants the eyes and mouth at
    fixed places is best derived from `deep.DeepRecogniser`, which puts them there.
    """

    title: ClassVar[str]
    # Whether `fit` needs examples.
    learns: ClassVar[bool] = False
    # Whether it is a rival of upscaling: fitted for each scale, to match interpolated probes.
    cross_resolution: ClassVar[bool] = False
    # Whether faces that are not on the 67x67 template go to `describe_at`, with their landmarks.
    needs_landmarks: ClassVar[bool] = False
    # Whether it uses the faces' colour, which tables state, and how they show its two scores.
    colour: ClassVar[bool] = True
    measures: ClassVar[dict[str, MetricInfo]] = {"rank1": RANK1, "auc": AUC}

    def check(self) -> None:
        """Refuse, before any job starts, if something that it needs is not there."""

    def fit(self, examples: Examples) -> Arrays:
        """Return all that `describe` needs, as named arrays."""
        return {}

    @abstractmethod
    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        """Return (n, features) for faces that are `probes`, or else in the gallery.

        `arrays` is what `fit` returned.
        """

    def describe_at(self, arrays: Arrays, faces: Array, anchors: Array, probes: bool) -> Array:
        """The same, given the (n, 3, 2) centres of each face's left eye, right eye and mouth."""
        return self.describe(arrays, faces, probes)

    @abstractmethod
    def distances(self, probes: Array, gallery: Array) -> Array:
        """Return (probes, gallery) distances between features; smaller is more alike."""
