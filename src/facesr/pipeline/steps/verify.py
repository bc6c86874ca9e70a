from pathlib import Path

from facesr.reporting.reference import verify


def run(summary: Path, reference: str, omitted: list[str], networks: list[str]) -> None:
    print(verify(summary, Path(reference), omitted, networks))
