import shutil
from pathlib import Path

from facesr.pipeline.results import ResultsFolder
from facesr.reporting.sweeps import listed_curves


def run(files: list[Path], sweeps: Path, results: str, reference: str) -> str:
    """Copy these `files` and the listed `sweeps` from the folder `results` to `reference`."""
    kept = [file for file in [*files, *listed_curves(sweeps)] if file.suffix != ".html"]
    names, folder = [file.relative_to(results) for file in kept], ResultsFolder(Path(reference))
    if not folder.has_records:  # A copy from version 0.1, of which these very files are renewed.
        folder.record("reference", "", filter(Path.is_file, (reference / name for name in names)))
    with folder.writing("reference", "") as copy:
        for file, name in zip(kept, names, strict=True):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / name)
    return f"Renewed {reference}."
