from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.parts.back_projection import back_project
from facesr.methods.parts.patch_coding import PatchCoding


class ScSR(PatchCoding):
    """Sparse-coding super-resolution (Yang, Wright, Huang and Ma, 2010).

    Patch coding sharpens the bicubic face, and back-projection makes it agree with the small one.
    """

    title = "ScSR"
    generic = True
    upscale_only = (*PatchCoding.upscale_only, "back_projections")

    back_projections: int = Field(20, ge=0, le=1000, description="steps of back-projection")

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        return self.learn(task.enlarge(training.low), training.high, task)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = self.sharpen(arrays, task.enlarge(low), task)
        return back_project(faces, low, task, self.back_projections)
