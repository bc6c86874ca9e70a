"""Housekeeping in results/cache, which several working folders may share."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from facesr.errors import InputError
from facesr.pipeline.fingerprint import digest
from facesr.storage import PARTIAL, write_text


class Cache:
    """Results lie in `kind/slot/version/`. A version is kept while any working folder claims it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._claims = folder, folder / "claims"
        self._lock = FileLock(folder / "lock")

    def enter(self, jobs: Iterable[str]) -> None:
        """Have the cache to this process until it ends, and claim these jobs' results.

        Snakemake deletes a result before it makes it, which would pull it from under another run.
        """
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another run is using {self._folder}; wait for it to end") from None
        ledger = self._claims / f"{digest(str(Path.cwd()))}.json"
        versions = _read(ledger) if ledger.exists() else {}
        write_text(ledger, json.dumps(versions | dict(name.split("/") for name in jobs)))

    def tidy(self, results: Iterable[Path]) -> None:
        """Delete what killed jobs left, and the unclaimed versions that these results replace."""
        claimed = {claim for file in self._claims.glob("*.json") for claim in _read(file).items()}
        for slot in (result.parents[1] for result in results if result.exists()):
            for version in list(slot.glob("[!.]*/")):
                if (slot.name, version.name) not in claimed:
                    # Renamed first, so that half of it can never pass for all of it.
                    version.rename(version.with_name(PARTIAL + version.name))
            for litter in [*slot.glob(f"{PARTIAL}*"), *slot.glob(f"*/{PARTIAL}*")]:
                shutil.rmtree(litter, ignore_errors=True)


def _read(ledger: Path) -> dict[str, str]:
    return json.loads(ledger.read_bytes())
