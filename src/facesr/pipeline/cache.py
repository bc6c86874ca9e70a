"""Housekeeping in results/cache, which several working folders may share."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from facesr.errors import InputError
from facesr.provenance.digests import digest
from facesr.storage import PARTIAL, write_text

# Only folders with such names are ever deleted, as a user may have had a results/cache before.
SLOT, VERSION = re.compile(r".+-[0-9a-f]{12}"), re.compile(r"[0-9a-f]{12}")


class Cache:
    """Jobs' results, in `step/slot/version/`. A version is kept while a working folder claims it.

    Each working folder claims one version of each slot that it has used: the last.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, FileLock(folder / "lock")
        self._claim = folder / "claims" / f"{digest(str(Path.cwd()))}.claim"

    def enter(self, jobs: Iterable[str]) -> None:
        """Have the cache to this process until it ends, and claim these jobs' results.

        Snakemake deletes a result before it makes it, which would pull it from under another run.
        """
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another run is using {self._folder}; wait for it to end") from None
        earlier = _read(self._claim)["jobs"] if self._claim.exists() else []
        versions = dict(name.split("/") for name in [*earlier, *jobs])
        self._set_claim(map("/".join, versions.items()))

    def tidy(self, finished: Iterable[Path]) -> None:
        """Delete what killed jobs left, and the unclaimed versions that these folders replace."""
        self._delete_unclaimed((folder.parent for folder in finished), self._claimed())

    def clean(self, needed: Iterable[str]) -> int:
        """Delete all but these jobs' results and other folders', and return the bytes freed."""
        before, needed = self.size(), set(needed)
        self._set_claim(needed)
        for claim in self._claim.parent.glob("*.claim"):
            if not Path(_read(claim)["folder"]).exists():  # It was moved or deleted.
                claim.unlink()
        slots = [slot for slot in self._folder.glob("*/*/") if SLOT.fullmatch(slot.name)]
        self._delete_unclaimed(slots, self._claimed())
        for slot in slots:
            if not any(slot.glob("*/")):
                shutil.rmtree(slot)
        return before - self.size()

    def size(self) -> int:
        return sum(
            file.stat().st_size for file in self._folder.glob("*/*/*/**/*") if file.is_file()
        )

    def _set_claim(self, jobs: Iterable[str]) -> None:
        write_text(self._claim, json.dumps({"folder": str(Path.cwd()), "jobs": sorted(jobs)}))

    def _claimed(self) -> set[str]:
        return {job for claim in self._claim.parent.glob("*.claim") for job in _read(claim)["jobs"]}

    def _delete_unclaimed(self, slots: Iterable[Path], claimed: set[str]) -> None:
        for slot in slots:
            for version in list(slot.glob("*/")):
                if VERSION.fullmatch(version.name) and f"{slot.name}/{version.name}" not in claimed:
                    # Renamed first, so that half of it can never pass for all of it.
                    version.rename(version.with_name(PARTIAL + version.name))
            for litter in [*slot.glob(f"{PARTIAL}*"), *slot.glob(f"*/{PARTIAL}*")]:
                shutil.rmtree(litter, ignore_errors=True)


def _read(claim: Path) -> dict[str, Any]:
    return json.loads(claim.read_bytes())
