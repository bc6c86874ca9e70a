"""A method of your own. Run it beside the others with: facesr run add=examples/own_method.py"""

import numpy as np
from pydantic import Field

import facesr


class FaceRidge(facesr.Method):
    """Bicubic, plus a ridge regression of what it lacks on the whole small face."""

    title = "Face ridge"

    penalty: float = Field(3e4, gt=0, description="L2 penalty")

    def fit(self, training, validation, task):
        inputs = training.low.reshape(len(training), -1)
        lacks = (training.high - task.enlarge(training.low)).reshape(len(training), -1)
        system = inputs.T @ inputs + self.penalty * np.eye(inputs.shape[1])
        return {"weights": np.linalg.solve(system, inputs.T @ lacks)}

    def upscale(self, arrays, low, task):
        detail = low.reshape(len(low), -1) @ arrays["weights"]
        return task.enlarge(low) + detail.reshape(len(low), *task.shape)
