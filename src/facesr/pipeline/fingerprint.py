"""Digests of settings and of the files that they name, from which a job's folder is named."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from facesr.storage import user_path


def digest(*values: Any) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def file_states(settings: Iterable[tuple[str, Any]]) -> list[tuple[int, int]]:
    """Return the size and time of each file that the settings name, such as a network's weights."""
    named = [user_path(value) for _, value in settings if isinstance(value, str | Path)]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in named if path.is_file()]
