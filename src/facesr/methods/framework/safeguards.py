"""What keeps a published method above interpolation when it has few training faces."""

from pydantic import Field

from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task


class SafeguardedMethod(Method):
    """A published method that facesr departs from where the paper's version would fail."""

    safeguards: bool = Field(True, description="false runs it as published, even on few faces")

    def is_safeguarded(self, task: Task) -> bool:
        return self.safeguards and not task.as_published
