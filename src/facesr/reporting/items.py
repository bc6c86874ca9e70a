"""The kinds of table and figure. Planning reads this, so their code is named, not imported."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from facesr.errors import InputError, unknown
from facesr.reporting.claim import AsPublished, Claim
from facesr.settings import Settings, Several

# The row of the probes that were never shrunk.
ORIGINAL = "original"


class Maker(NamedTuple):
    """One kind of table or figure: the function that makes it, and what that must be given."""

    step: str  # tabulate or plot.
    function: str  # As module.name, in this package.
    # What it reads of each run: quality, recognition, roc, faces, photographs, or an analysis.
    needs: tuple[str, ...]
    caption: str
    # The metrics that it shows unless the item names others; `rank1` is each recogniser's. With
    # none it shows all. None if there is no choice.
    metrics: tuple[str, ...] | None = None
    shows_faces: bool = False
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
        "tables.quality",
        ("quality",),
        "Against the originals.",
        ("psnr", "ssim", "texture_consistency"),
    ),
    "recognition": table("tables.recognition", ("recognition",), "Against the gallery."),
    "differences": table("tables.differences", SCORES, "Probe by probe.", ("psnr", "rank1")),
    "robustness": table("tables.robustness", SCORES, "By the small faces' corruptions.", ("psnr",)),
    "groups": table(
        "tables.groups", (*SCORES, "faces"), "By the probes' groups.", ("psnr", "ssim", "rank1")
    ),
    "timing": table(
        "tables.timing", ("faces",), "The time that upscaling takes.", takes_outputs=False
    ),
    "uncertainty": table(
        "tables.uncertainty",
        ("calibrate",),
        "Intervals meant to hold 90% of true pixels, in grey levels.",
        ("coverage", "half_width", "constant_half_width"),
        takes_outputs=False,
    ),
    "replication": table(
        "tables.replication", ("quality",), "On the published benchmark's faces.", ("psnr", "ssim")
    ),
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
        metrics=(),
        compares_methods=False,
    ),
    "neighbourhoods": figure(
        "curves.pairs",
        ("analyse",),
        "Means over patches and probes.",
        ("preserved_high", "preserved_low"),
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
        ("encode",),
        "The coefficients of all the probes' codes.",
        compares_methods=False,
    ),
}


class Item(Settings):
    """One table or figure of an experiment's report."""

    kind: str
    title: str
    caption: str | None = Field(None, description="in place of its kind's usual one")
    design: dict[str, Any] = Field({}, description="where it departs from the experiment's")
    metrics: Several[str] = Field([], description="in place of its kind's usual ones")
    published: Several[str] = Field([], description="files of config/published to show with it")
    claims: list[Claim] = Field([], description="for the kind `claims`")
    as_published: AsPublished | None = Field(None, description="for claims that do not say")

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        return kind

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.published and self.maker.step != "tabulate":
            raise InputError("published figures can stand only below a table")
        if self.metrics and self.maker.metrics is None:
            raise unknown("metric", self.metrics[0], ())
        if self.kind == "neighbourhoods" and len(self.metrics) > 2:
            raise InputError("this kind of figure has room for two metrics")
        if (self.claims or self.as_published) and self.kind != "claims":
            raise InputError("claims need the kind claims")
        return self

    @property
    def maker(self) -> Maker:
        return KINDS[self.kind]
