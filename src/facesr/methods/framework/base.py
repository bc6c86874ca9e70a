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
    """A method's settings, as fields, and its two steps. It holds no state and sees only luma."""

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
    # The optional extra that it needs.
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

    @property
    def lacking(self) -> str | None:
        """What the user must do before this method can run, if anything."""
        if self.extra is None or all(map(find_spec, EXTRAS[self.extra])):
            return None
        return how_to_install(self.extra)

    def check_installed(self) -> None:
        if self.lacking:
            raise InputError(f"this needs an optional extra: {self.lacking}")

    @property
    def learns(self) -> bool:
        return type(self).fit is not Method.fit

    @property
    def trains_network(self) -> bool:
        """Whether rounding errors grow in its fit, so that another machine learns other weights."""
        return self.extra == "deep"

    def check_task(self, task: Task) -> None:
        """Refuse a task that these settings cannot do."""

    def check(self, training_faces: int) -> None:
        """Refuse a request for more faces than there are."""
        for name in self.model_fields_set.intersection(self.face_counts):
            if (asked := getattr(self, name)) > training_faces:
                raise InputError(f"{name}={asked}: there are only {training_faces} training faces")
