"""The fit of a network has a rule of its own, so that it alone can be sent to a GPU."""

from facesr.pipeline.steps.fit import run

__all__ = ["run"]
