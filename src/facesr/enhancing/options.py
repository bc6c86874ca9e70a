"""The choices that hold for every picture of a run."""

from typing import Any

from pydantic import Field

from facesr.imaging.degradation import MOST_NOISE, Scale
from facesr.settings import Settings

# The best on LFW's validation photographs; see benchmarks/gains.py. The faces are topped up here.
DEFAULT_METHOD, DEFAULT_SETTINGS = "eigen_patches", {"overlap": 3, "safeguards": False}


class Options(Settings):
    """How to enhance: the keywords of `enhance`, and the like-named options of the command."""

    scale: Scale = Field(4, description="the enlargement")
    method: str | None = Field(None, description="any method's name")
    settings: dict[str, Any] = Field({}, description="the method's own")
    faces: str = Field("orl", description="the training faces: orl, lfw, a folder or a manifest")
    noise: float | None = Field(
        None, ge=0, le=MOST_NOISE, description="grey levels; else it is measured"
    )
    blur: float = Field(0, ge=0, le=16, description="the lens's, as a deviation in pixels")
    frame: int | None = Field(None, ge=0, description="in a file that holds several, from 0")
    uncertainty: bool = Field(False, description="whether to map it, which takes a second fit")

    @property
    def chosen(self) -> tuple[str, dict[str, Any]]:
        """The method's name and settings."""
        if self.method is None:
            return DEFAULT_METHOD, DEFAULT_SETTINGS | self.settings
        return self.method, self.settings
