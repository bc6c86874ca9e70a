"""`facesr run`, with each rule's script run in Snakemake's own process.

Starting Python and importing the libraries is most of what a job on a few faces costs.
"""

import runpy
import sys

from snakemake.benchmark import benchmarked
from snakemake.cli import main
from snakemake.script import PythonScript

from facesr.cli.run import snakemake_arguments


def execute_script(self, fname, edit=False):
    path = sys.path.copy()  # Each script appends the whole path to itself.
    try:
        with benchmarked(benchmark_record=self.bench_record):
            runpy.run_path(fname)
    except SystemExit as refusal:
        raise RuntimeError(refusal.code) from None
    finally:
        sys.path[:] = path


PythonScript.execute_script = execute_script
main(snakemake_arguments([*sys.argv[1:], "--cores", "1"]))
