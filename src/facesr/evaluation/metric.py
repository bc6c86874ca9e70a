"""The contract that every metric keeps, and how any score is shown."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

from facesr.arrays import Array
from facesr.settings import Settings


class MetricInfo(NamedTuple):
    """What tables, figures and claims need to know of a score, whatever computes it."""

    title: str
    decimals: int = 3
    higher_is_better: bool | None = True  # None if neither way is.
    unit: str = ""
    tolerance: float = 0.002  # How far its mean may move on another machine, for `verify`.
    colour: bool = False  # Whether it is computed on RGB, and not on luma.
    minor: bool = False  # Whether it mostly repeats another, so that sweeps leave it out.


# What every recogniser is scored by. On another machine the odd close match goes the other way.
RANK1, AUC = MetricInfo("Rank-1", tolerance=0.015), MetricInfo("AUC", minor=True)


class Metric(Settings):
    """A score of an upscaled face against its original. Any fields are its settings.

    A table shows the mean over the probes, with its interval. The class variables say how, and
    `MetricInfo` explains them.
    """

    title: ClassVar[str]
    decimals: ClassVar[int] = 3
    higher_is_better: ClassVar[bool] = True
    unit: ClassVar[str] = ""
    tolerance: ClassVar[float] = 0.002
    colour: ClassVar[bool] = False
    minor: ClassVar[bool] = False
    # Whether it is meaningless unless the face fills the frame. It is then left out elsewhere.
    needs_whole_frame: ClassVar[bool] = False

    @abstractmethod
    def score(self, faces: Array, originals: Array, region: Array) -> Array:
        """Return one number for each face, which must not depend on the other faces.

        `faces` and `originals` are floats that hold whole levels from 0 to 255: (n, H, W) of luma
        or, if `colour` is set, (n, H, W, 3) of RGB. `region`, (H, W), is True on the pixels that
        show the face: all of them, except in the shape-free frame.
        """

    @classmethod
    def info(cls) -> MetricInfo:
        rest = (getattr(cls, name) for name in MetricInfo._fields[1:])
        return MetricInfo(getattr(cls, "title", cls.__name__), *rest)
