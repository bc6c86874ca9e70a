import shutil
from pathlib import Path

from facesr.pipeline.results import ResultsFolder
from facesr.reporting.sweeps import listed_curves


def run(files: list[Path], sweeps: Path, results: str, reference: str) -> str:
    """Copy these `files` and the listed `sweeps` from the folder `results` to `reference`."""
    with ResultsFolder(Path(reference), is_copy=True).writing(
        "reference", "keep_reference"
    ) as copy:
        for file in (file for file in [*files, *listed_curves(sweeps)] if file.suffix != ".html"):
            (target := copy / file.relative_to(results)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    return f"Renewed {reference}."
