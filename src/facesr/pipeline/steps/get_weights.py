from pathlib import Path
from typing import Any

from facesr.methods import METHODS


def run(ready: Path, method: str, settings: dict[str, Any]) -> None:
    """Download any pretrained network that the method needs, and touch `ready`."""
    METHODS.create(method, **settings).download()
    ready.touch()
