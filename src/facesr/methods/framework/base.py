"""The contract that every method keeps."""

from abc import abstractmethod
from importlib.util import find_spec
from typing import ClassVar

from facesr.arrays import Array, Arrays
from facesr.errors import InputError, how_to_install
from facesr.methods.framework.task import Pairs, Task
from facesr.settings import Settings

EXTRAS = {"deep": ("torch", "huggingface_hub", "safetensors")}


class Method(Settings):
    """A way to upscale faces: its settings, as fields, and its two steps.

    `fit` turns training faces into named arrays, which are the whole model, and `upscale` uses
    them to turn (n, h, w) small faces into (n, H, W) large ones. A method holds no state, and sees
    only luma from 0 to 255. Checks, colour, clipping and saving are done for it by `Model`.
    """

    title: ClassVar[str]
    # Settings that `fit` does not read, so that a sweep over them shares one model.
    upscale_only: ClassVar[tuple[str, ...]] = ()
    # Settings that count training faces. A default above their number means all of them.
    face_counts: ClassVar[tuple[str, ...]] = ()
    # Whether `fit` chooses settings on validation faces, and so depends on them.
    validates: ClassVar[bool] = False
    # Whether it learns nothing about positions in the face, so that one fit serves every pose.
    generic: ClassVar[bool] = False
    # Settings that a table always shows, such as a training budget.
    stated: ClassVar[tuple[str, ...]] = ()
    # What it needs that may not be installed: one of facesr's extras, or the name of a module.
    extra: ClassVar[str | None] = None

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        """Return all that `upscale` needs, as named arrays."""
        return {}

    @abstractmethod
    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        """Map (n, h, w) small faces to (n, H, W) large ones, each independently of the others."""

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        """The same where the (h, w) `hidden` pixels were not seen, and hold a smooth guess."""
        return self.upscale(arrays, low, task)

    @classmethod
    def learns(cls) -> bool:
        """Whether it needs training faces."""
        return cls.fit is not Method.fit

    @classmethod
    def missing_extra(cls) -> str | None:
        """Return how to install what this method needs, or None if it can run."""
        if cls.extra is None or all(map(_is_installed, EXTRAS.get(cls.extra, [cls.extra]))):
            return None
        if cls.extra in EXTRAS:
            return how_to_install(cls.extra)
        return f"install the package that provides the module '{cls.extra}'"

    @classmethod
    def check_installed(cls) -> None:
        if remedy := cls.missing_extra():
            raise InputError(f"this needs an optional extra: {remedy}")

    @property
    def trains_network(self) -> bool:
        """Whether rounding errors grow in its fit, so that another machine learns other weights."""
        return self.extra == "deep"

    @property
    def downloads(self) -> bool:
        """Whether `download` has anything to fetch, under these settings."""
        return type(self).download is not Method.download

    def download(self) -> None:
        """Fetch what `fit` needs into a local cache, for machines that have no network."""

    def check_task(self, task: Task) -> None:
        """Refuse a task that these settings cannot do."""

    def check_training(self, training_faces: int, task: Task) -> None:
        """Refuse a number of training faces that is too small for these settings."""
        for name in self.model_fields_set.intersection(self.face_counts):
            if (asked := getattr(self, name)) > training_faces:
                raise InputError(f"{name}={asked}: there are only {training_faces} training faces")

    def safeguard_note(self, training_faces: int, task: Task) -> str:
        """Return a phrase for what is done beyond the published method, or "" if nothing is."""
        return ""


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):  # Its parent is missing, or it is no module's name.
        return False
