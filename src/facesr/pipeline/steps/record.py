from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml

from facesr.faces import MIRRORED, FaceSet
from facesr.provenance.versions import software_versions
from facesr.storage import write_text


def run(
    faces: list[Path],
    record: Path,
    labels: list[str],
    folders: list[str],
    outputs: Iterable[Path] = (),
    **resolved: Any,
) -> None:
    """Write the resolved configuration, the versions of the software and checksums of the data."""
    content = resolved | {
        "versions": software_versions(),
        "data": {
            label: {
                "pictures": len({name.removesuffix(MIRRORED) for name in each.names}),
                "sha256": each.checksum,
            }
            for label, each in zip(labels, map(FaceSet.load, faces), strict=True)
        },
        "outputs": {
            folder: sha256(FaceSet.load(file).images.tobytes()).hexdigest()
            for folder, file in zip(folders, outputs, strict=True)
        },
    }
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_text(record, text)
