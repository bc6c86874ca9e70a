"""Experiments that are written from the catalogues, and run as a user would run them."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from benchmarks.cases import Bench
from benchmarks.clock import Finished, command
from benchmarks.fitting import cut
from benchmarks.inputs import imitations, manifest
from facesr.cli.run import workflow_folder
from facesr.methods import METHODS
from facesr.reporting.items import KINDS

TRIVIAL = """\
rule all:
    input: expand("{{n}}.done", n=range({jobs}))
rule touch:
    output: touch("{{n}}.done")
"""
CLAIM = {
    "text": "Eigen-Patches beats bicubic",
    "items": "item_quality",
    "metric": "psnr",
    "above": {"method": "eigen_patches"},
    "below": {"method": "bicubic"},
}


@dataclass(frozen=True)
class Experiment:
    folder: Path
    settings: dict[str, Any]
    program: str = "facesr"
    targets: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        if self.program == "facesr":
            return ["facesr", "run", *self.targets, "experiment=timed", "--cores", "1"]
        snakefile = "--snakefile", str(workflow_folder() / "Snakefile")
        return ["snakemake", *self.targets, *snakefile, "-c1", "--config", "experiment=timed"]

    def run(self) -> Finished:
        """Run it from an empty cache."""
        shutil.rmtree(self.folder, ignore_errors=True)
        (file := self.folder / "config/experiment/timed.yaml").parent.mkdir(parents=True)
        text = yaml.safe_dump(self.settings | {"data": "data"}, sort_keys=False)
        file.write_text(text, encoding="utf-8")
        done = command(self.folder, *self.words)
        (self.folder / "finished.log").write_text(done.output, encoding="utf-8")
        return done

    def ensure(self) -> str:
        """Return what its run printed, running it only if no earlier case has."""
        file = self.folder / "finished.log"
        return file.read_text(encoding="utf-8") if file.exists() else self.run().output


def all_methods(bench: Bench) -> Experiment:
    """Every method that is installed, on so few faces that the jobs' own cost shows."""
    names = [name for name in METHODS if not METHODS[name].missing_extra()]
    settings = _on(manifest(bench, bench.size.training[0], bench.size.probes[1])) | {
        "methods": names,
        "method": {name: cut(name, samples=True) for name in names},
        "report": {"timing": {"kind": "timing", "title": "Timing"}},
    }
    return Experiment(bench.folder / "all_methods", settings, targets=("timing",))


def all_reports(bench: Bench, probes: int) -> Experiment:
    """Every kind of table and figure, for two fast methods. The largest is run by `snakemake`."""
    photographs = bench.folder / "inputs/photographs/faces.csv"
    if not photographs.exists():
        trees = imitations("custom_trees")
        trees.custom(photographs, trees.build(photographs.parent))
    shape_free = {
        "dataset": {"name": "folder", "path": str(photographs), "min_eye_distance": 10},
        "frame": "shape_free",
        "degradation": {"kernel": "pyramid"},
        "methods": ["bicubic"],
        "recognisers": [],
    }
    special: dict[str, dict[str, Any]] = {
        "claims": {"claims": [CLAIM]},
        "replication": {"published": "fei"},
        "sweep": {"design": {"method": {"eigen_patches": {"variance": [0.99, 0.99999]}}}},
        "neighbourhoods": {
            "metrics": ["preserved_high", "preserved_low"],
            "design": {"methods": ["ne_hrm"], "method": {"ne_hrm": {"k": [5, 10]}}},
        },
        "frames": {"design": shape_free},
        "pyramid": {"design": shape_free},
        "sparsity": {"design": {"methods": ["ssr2"]}},
    }
    report = {f"item_{k}": {"kind": k, "title": k} | special.get(k, {}) for k in KINDS}
    settings = _on(manifest(bench, bench.size.training[1], probes))
    settings |= {"methods": ["bicubic", "eigen_patches"], "report": report}
    program = "snakemake" if probes == bench.size.probes[-1] else "facesr"
    return Experiment(bench.folder / f"all_reports_{probes}", settings, program)


def _on(path: Path) -> dict[str, Any]:
    dataset = {"path": str(path), "aligned": True}
    return {"defaults": [{"override /dataset": "folder"}], "dataset": dataset, "scales": [4]}


def count_jobs(output: str) -> int:
    """Read a run's progress, or a dry run's statistics."""
    return int(re.findall(r"^(?:\d+ of|total) +(\d+)", output, re.MULTILINE)[0])


def rerun(folder: Path, words: list[str], jobs: int) -> tuple[float, float]:
    """Return the seconds for a finished run again, and for Snakemake with as many trivial jobs."""
    with TemporaryDirectory() as scratch:
        Path(scratch, "Snakefile").write_text(TRIVIAL.format(jobs=jobs - 1), encoding="utf-8")
        trivial = Path(scratch), "snakemake", "--cores", 1, "--scheduler", "greedy"
        command(*trivial)
        pairs = [(command(folder, *words), command(*trivial)) for _ in range(3)]
    if not all("Nothing to be done" in done.output for pair in pairs for done in pair):
        raise RuntimeError(f"the run in {folder} was not finished")
    ours, theirs = (median(done.seconds for done in runs) for runs in zip(*pairs, strict=True))
    return ours, theirs
