"""The kinds of table and figure. Planning reads this, so their code is named, not imported."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from facesr.errors import InputError, unknown
from facesr.imaging.degradation import Scale
from facesr.methods import METHODS
from facesr.reporting.metrics import METRICS
from facesr.settings import OneOrMore, Settings, Several

# The row of the probes that were never shrunk.
ORIGINAL = "original"


class Maker(NamedTuple):
    step: str
    function: str
    needs: tuple[str, ...]  # The files of each run that it reads.
    caption: str
    shows_faces: bool = False
    chooses_metrics: bool = False
    compares_methods: bool = True  # If so, users' own methods join it.
    takes_outputs: bool = True  # And so do other programs' results, if this too.

    @property
    def module(self) -> str:
        return f"facesr.reporting.{self.function.partition('.')[0]}"

    def load(self) -> Callable[..., Any]:
        return getattr(import_module(self.module), self.function.partition(".")[2])


SCORES = ("quality", "recognition")
table = partial(Maker, "tabulate")
figure = partial(Maker, "plot")
picture = partial(figure, shows_faces=True)
KINDS = {
    "quality": table(
        "tables.quality", ("quality",), "Against the originals.", chooses_metrics=True
    ),
    "recognition": table("tables.recognition", ("recognition",), "Against the gallery."),
    "differences": table("tables.differences", SCORES, "Probe by probe.", chooses_metrics=True),
    "robustness": table(
        "tables.robustness", SCORES, "By the small faces' flaws.", chooses_metrics=True
    ),
    "groups": table(
        "tables.groups", (*SCORES, "faces"), "By the probes' groups.", chooses_metrics=True
    ),
    "timing": table(
        "tables.timing", ("faces",), "The time that upscaling takes.", takes_outputs=False
    ),
    "uncertainty": table(
        "tables.uncertainty",
        ("intervals",),
        "Intervals meant to hold 90% of true pixels, in grey levels.",
        takes_outputs=False,
    ),
    "replication": table("tables.replication", ("quality",), "On the published benchmark's faces."),
    "claims": table(
        "claims.claims", (), "Each claim as a paired comparison.", compares_methods=False
    ),
    "faces": picture(
        "faces.side_by_side",
        ("faces",),
        "Probes spaced evenly through the set, none chosen for its looks. Any red is masked.",
    ),
    "cmc": figure(
        "curves.cmc", ("recognition",), "The share of probes whose subject is within each rank."
    ),
    "roc": figure("curves.roc", ("roc",), "Over all pairs of a probe and a face of the gallery."),
    "sweep": figure(
        "sweeps.sweep",
        SCORES,
        "Bands are 95% intervals of the change along a curve.",
        chooses_metrics=True,
        compares_methods=False,
    ),
    "neighbourhoods": figure(
        "curves.pairs",
        ("neighbourhoods",),
        "Means over patches and probes.",
        chooses_metrics=True,
        compares_methods=False,
    ),
    "spectra": picture(
        "spectra.spectra",
        ("faces", "quality"),
        "Faces with the histograms that LBP compares.",
        compares_methods=False,
    ),
    "frames": picture(
        "frames.frames",
        ("photographs",),
        "From a photograph to the shape-free frame, and back.",
        compares_methods=False,
    ),
    "pyramid": picture(
        "frames.pyramid",
        ("faces",),
        "Each level is the one before, blurred and halved.",
        compares_methods=False,
    ),
    "sinusoids": figure(
        "sinusoids.sinusoids",
        (),
        "Four sinusoids, and the 50 samples of 1,000 that are seen.",
        compares_methods=False,
    ),
    "recovered_sinusoids": figure(
        "sinusoids.recovered_sinusoids",
        (),
        "The signal from those 50 samples, under each prior.",
        compares_methods=False,
    ),
    "sparsity": figure(
        "sparsity.sparsity",
        ("codes",),
        "The coefficients of all the probes' codes.",
        compares_methods=False,
    ),
}


class Claim(Settings):
    """That the run `above` scores higher than the run `below`, `by` at least so much.

    Each side gives a method and settings, and may have a `metric` of its own.
    """

    text: str
    items: OneOrMore[str]  # The tables or figures whose runs are compared.
    metric: str
    above: dict[str, Any]
    below: dict[str, Any]
    by: float = 0
    scales: Several[Scale] = Field([], description="if not all")

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        known = [metric for metrics in METRICS.values() for metric in metrics]
        for side in (self.above, self.below):
            if (metric := side.get("metric", self.metric)) not in known:
                raise unknown("metric", metric, known)
            if side.get("method", ORIGINAL) not in (ORIGINAL, *METHODS):
                raise unknown("method", side["method"], METHODS)
        return self

    def check_settings(self, labels: list[dict[str, Any]]) -> None:
        """Refuse a setting that none of these runs has, as it would pass for one not run."""
        for side in (self.above, self.below):
            its = [label for label in labels if side.get("method") in (None, label["method"])]
            known = {key: None for label in its for key in label["values"] | label["chosen"]}
            for key in side.keys() - {"method", "metric", *known} if its else ():
                raise unknown("setting", key, known)

    def covers(self, scale: float) -> bool:
        return scale in self.scales if self.scales else scale > 1


class Item(Settings):
    """One table or figure of an experiment's report."""

    kind: str
    title: str
    caption: str | None = Field(None, description="in place of its kind's usual one")
    design: dict[str, Any] = Field({}, description="where it departs from the experiment's")
    metrics: Several[str] = Field([], description="in place of its kind's usual ones")
    published: Several[str] = Field([], description="files of config/published to show with it")
    claims: list[Claim] = Field([], description="for the kind `claims`")

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        return kind

    @model_validator(mode="after")
    def _check_metrics(self) -> Self:
        needs = self.maker.needs if self.maker.chooses_metrics else ()
        known = [metric for need in needs for metric in METRICS.get(need, ())]
        for metric in self.metrics:
            if metric not in known:
                raise unknown("metric", metric, known)
        if self.kind == "neighbourhoods" and len(self.metrics) > 2:
            raise InputError("this kind of figure has room for two metrics")
        return self

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.published and self.maker.step != "tabulate":
            raise InputError("published figures can stand only below a table")
        if self.claims and self.kind != "claims":
            raise InputError("claims need the kind claims")
        return self

    @property
    def maker(self) -> Maker:
        return KINDS[self.kind]
