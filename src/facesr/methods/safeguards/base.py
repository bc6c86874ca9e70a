"""The switch that all safeguards share."""

from typing import ClassVar

from pydantic import Field

from facesr.errors import InputError
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task

# About as many as LM-CSS's paper had. With these, its method and its baselines need no help.
PAPERS_FACES = 1000
CONSISTENCY_NOTE = "made to agree with the small face"


class SafeguardedMethod(Method):
    """A method that learns, with additions for where it would fall below interpolation.

    The additions are made in `fit` and stored with the model, so `upscale` never asks for
    `safeguards`. Conventions that reproduce a published table turn them off. For some methods the
    only safeguard is to refuse too few training faces.
    """

    # With fewer training faces, even the safeguards do not keep it above interpolation.
    fewest_faces: ClassVar[int] = 20

    safeguards: bool = Field(True, description="false runs it as published, even on few faces")

    def is_safeguarded(self, task: Task) -> bool:
        return self.safeguards and not task.as_published

    def check_training(self, training_faces: int, task: Task) -> None:
        if self.is_safeguarded(task) and training_faces < self.fewest_faces:
            raise InputError(
                f"needs at least {self.fewest_faces} training faces to do better than "
                f"interpolation, and there are {training_faces}"
            )
        super().check_training(training_faces, task)
