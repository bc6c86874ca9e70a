"""Enhancing the faces in a photograph."""

from facesr.enhancing.enhancement import Enhancement, enhance

__all__ = ["Enhancement", "enhance"]
