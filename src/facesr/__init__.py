"""Face super-resolution from very few pixels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facesr.cli.run import WORKFLOW
    from facesr.enhancing import enhance
    from facesr.errors import InputError
    from facesr.evaluation.metric import Metric
    from facesr.evaluation.recogniser import Recogniser
    from facesr.imaging.degradation import Degradation
    from facesr.methods import METHODS
    from facesr.methods.framework.base import Method
    from facesr.methods.framework.model import Model, fit, load
    from facesr.methods.framework.task import Pairs

__all__ = [
    "METHODS",
    "WORKFLOW",
    "Degradation",
    "InputError",
    "Method",
    "Metric",
    "Model",
    "Pairs",
    "Recogniser",
    "enhance",
    "fit",
    "load",
]

# Imported on first use, so that the command line and each job load only what they need.
_HOMES = {
    "InputError": "errors",
    "Degradation": "imaging.degradation",
    "METHODS": "methods",
    "Method": "methods.framework.base",
    "Pairs": "methods.framework.task",
    "Metric": "evaluation.metric",
    "Recogniser": "evaluation.recogniser",
    "WORKFLOW": "cli.run",
    "enhance": "enhancing",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'facesr' has no attribute '{name}'")
    return getattr(import_module(f"facesr.{_HOMES.get(name, 'methods.framework.model')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
