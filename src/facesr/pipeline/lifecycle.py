"""What happens before and after Snakemake runs an experiment's jobs."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from facesr.pipeline.cache import Cache
from facesr.pipeline.configuration.overrides import as_typed
from facesr.pipeline.plan import CACHE, NEEDS, SAVED_PLAN
from facesr.pipeline.planning.planner import Planner
from facesr.pipeline.results import ResultsFolder
from facesr.pipeline.upgrade import files_of_first_version
from facesr.storage import write_text

OutputsByJob = dict[str, list[Path]]


class Lifecycle:
    """One run, as Snakemake's main process sees it. Making one only plans the run."""

    def __init__(self, home: Path, config: Mapping[str, Any], arguments: Sequence[str]) -> None:
        """`home` holds facesr's config/. `arguments` are the pairs after --config, as typed."""
        self._planner = Planner(home, as_typed(config, arguments))
        self.plan, self._cache = self._planner.plan(), Cache(Path(CACHE))
        self._results = ResultsFolder(Path(self.plan.results))
        # The report jobs of the last run that wrote to that folder from here.
        self._last_reports = Path(".snakemake/facesr.reports", self.plan.name)

    def distrusts_records(self) -> bool:
        """Whether the folder has another configuration's reports, of which Snakemake is unaware.

        It is so if Snakemake's records were lost, or the folder was copied or moved into place.
        """
        if not self._results.has_records:
            return Path(self.plan.results).exists()
        if not (others := self._results.jobs() - set(self.plan.reports.values())):
            return False
        with suppress(OSError, TypeError, ValueError):
            made_here = others <= set(json.loads(self._last_reports.read_bytes()))
            return not (made_here and any(Path(".snakemake/metadata").iterdir()))
        return True

    def start(self, coming: OutputsByJob) -> None:
        """Take the cache, and clear the way for the jobs that are `coming`, with their outputs."""
        cached, results = self.plan.cached_folders(), Path(self.plan.results)
        self._cache.enter(cached)
        if reports := {job: files for job, files in coming.items() if files and job not in cached}:
            jobs = set(self.plan.reports.values())
            if not self._results.has_records:
                self._results.record("first_version", "", files_of_first_version(results))
            self._results.prepare(jobs, reports, self._planner.inputs)
            write_text(self._last_reports, json.dumps(sorted(jobs)))
            write_text(results / NEEDS, json.dumps(list(cached)))
        write_text(SAVED_PLAN, self.plan.as_json())

    def finish(self, made: OutputsByJob) -> None:
        """After a success, drop the versions that these jobs' results have replaced."""
        folders = self.plan.cached_folders()
        done = [folders[job] for job in made.keys() & folders if made[job][0].exists()]
        # A setting may name a model in the cache.
        spared = {path.parent.parent for path in self._planner.inputs}
        self._cache.tidy(folder for folder in done if folder.parent.resolve() not in spared)

    def ending(self, made: OutputsByJob) -> str:
        """Return the last words of a successful run, whose targets rest on these jobs."""
        results = Path(self.plan.results)
        reports = [
            file for files in made.values() for file in files if file.is_relative_to(results)
        ]
        if (page := results / "report.html") in reports:
            headline = (results / "headline.txt").read_text(encoding="utf-8")
            return f"\n{headline}\nEvery table and figure: {page}"
        if len(tables := [file for file in reports if file.suffix == ".md"]) == 1:
            return f"See {tables[0]}"
        return f"See {reports[0] if len(reports) == 1 else results}" if reports else ""
