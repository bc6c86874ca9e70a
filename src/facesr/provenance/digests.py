"""Digests of plain values, and a place to remember what was slow to work out."""

import json
from contextlib import suppress
from hashlib import sha256
from typing import Any

from facesr.storage import cache_folder, write_text

LENGTH = 12  # Hexadecimal digits: enough to notice a change.


def digest(*values: Any) -> str:
    """Return a digest of JSON data, in which the order of a mapping's keys does not count."""
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:LENGTH]


def recall(name: str) -> Any:
    """Return the JSON data that was remembered under this name, or None."""
    with suppress(OSError, ValueError):
        return json.loads((cache_folder() / name).read_bytes())
    return None


def remember(name: str, value: Any) -> None:
    with suppress(OSError):  # A cache that cannot be written only costs time.
        write_text(cache_folder() / name, json.dumps(value))
