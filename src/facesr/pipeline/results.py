"""An experiment's folder of results, which users may keep files of their own in.

facesr records each file that it writes there, with its digest and its job. It deletes or replaces
only those files, and only while they are as it wrote them.
"""

import filecmp
import json
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from facesr.errors import InputError
from facesr.provenance.files import file_digest
from facesr.storage import PARTIAL, write_text

REMEDY = "move it elsewhere, or give the run another folder with name=..."


class ResultsFolder:
    """Each report has a record of its own, so that jobs on several machines share no file."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._records = folder, folder / ".written"

    @property
    def has_records(self) -> bool:
        return self._records.exists()

    def jobs(self) -> set[str]:
        """Return the jobs whose files are here."""
        return {job for record in self._records.glob("*.json") if (job := _read(record)["job"])}

    def record(
        self, report: str, job: str, files: Iterable[Path], root: Path | None = None
    ) -> None:
        """Note these files as a report's. They lie in the folder, or for now in `root`."""
        digests = {f.relative_to(root or self._folder).as_posix(): file_digest(f) for f in files}
        write_text(
            self._records / f"{report}.json", json.dumps({"job": job, "files": digests}, indent=0)
        )

    def prepare(
        self, jobs: Collection[str], coming: dict[str, list[Path]], given: set[Path]
    ) -> None:
        """Make way for a run: delete what belongs to another configuration, or refuse.

        `jobs` are all the report jobs of the run's configuration, and `coming` has the files that
        each of them which is about to run declares. `given` are the run's inputs, resolved: files,
        and folders whose files are read.
        """

        def is_given(file: Path) -> bool:
            return not given.isdisjoint([file.resolve(), file.parent.resolve()])

        records = {file: _read(file) for file in self._records.glob("*.json")}
        ours = {record: self._unchanged(content) for record, content in records.items()}
        declared = [file for files in coming.values() for file in files if file.exists()]
        again = [f for record in records if records[record]["job"] in coming for f in ours[record]]
        for file in filter(is_given, declared + again):
            raise InputError(f"{file} is an input of this run, which would replace it; {REMEDY}")
        for file in set(declared).difference(*ours.values()):
            raise self._not_ours(file)
        for record in (record for record in records if records[record]["job"] not in jobs):
            self._delete(file for file in ours[record] if not is_given(file))
            if kept := list(filter(is_given, ours[record])):
                self.record(record.stem, "", kept)  # To be deleted once they are no run's input.
            else:
                record.unlink()
        for litter in self._folder.glob(f"{PARTIAL}*"):  # Left by jobs that were killed.
            shutil.rmtree(litter, ignore_errors=True)

    @contextmanager
    def writing(self, report: str, job: str) -> Iterator[Path]:
        """Yield an empty folder, whose files replace the report's if the block succeeds."""
        record = self._records / f"{report}.json"
        self._folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory("", PARTIAL, self._folder, ignore_cleanup_errors=True) as scratch:
            yield (draft := Path(scratch))
            drafts = [file for file in sorted(draft.rglob("*")) if file.is_file()]
            targets = {file: self._folder / file.relative_to(draft) for file in drafts}
            earlier = set(self._unchanged(_read(record))) if record.exists() else set()
            for file, target in targets.items():
                if (
                    target.exists()
                    and target not in earlier
                    and not filecmp.cmp(file, target, False)
                ):
                    raise self._not_ours(target)
            self._delete(earlier)
            self.record(report, job, drafts, draft)
            for file, target in targets.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)

    def _unchanged(self, record: dict[str, Any]) -> list[Path]:
        files = {self._folder / name: digest for name, digest in record["files"].items()}
        return [f for f, digest in files.items() if f.is_file() and file_digest(f) == digest]

    def _delete(self, files: Iterable[Path]) -> None:
        for file in files:
            file.unlink()
            with suppress(OSError):  # At the first folder that is not empty.
                for folder in file.relative_to(self._folder).parents[:-1]:
                    (self._folder / folder).rmdir()

    def _not_ours(self, file: Path) -> InputError:
        return InputError(
            f"{file} was edited or not written by facesr, and this run would replace it; {REMEDY}"
        )


def _read(record: Path) -> dict[str, Any]:
    return json.loads(record.read_bytes())
