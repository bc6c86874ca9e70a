from facesr.arrays import Array, Arrays
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task


class Bicubic(Method):
    """Keys' cubic interpolation, on the grid that the small face was sampled on."""

    title = "Bicubic"

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return task.enlarge(low)
