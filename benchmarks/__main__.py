"""Time facesr, and print the results as Markdown tables.

python -m benchmarks                          all but cores and dictionary
python -m benchmarks targets                  the ratios to SPAMS, scikit-image and others
python -m benchmarks scaling --only lmcss ne  some cases of one part
python -m benchmarks --quick                  small inputs, to see that it works"""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import FULL, QUICK, Bench, measure

USUAL = [
    *("methods", "shapes", "scaling", "recognisers", "metrics"),
    *("registration", "importers", "commands", "reports", "targets"),
]
WHEN_NAMED = ["cores", "dictionary"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("parts", nargs="*", default=USUAL, metavar="PART", help=" ".join(USUAL + WHEN_NAMED))
    add("--only", nargs="+", metavar="CASE", help="run these cases, as the rows name them")
    add("--skip", nargs="+", metavar="CASE", default=[], help="leave these out")
    add("--quick", action="store_true", help="small inputs, whose times say little")
    add("--keep", type=Path, metavar="FOLDER", help="keep runs and results here, and add to them")
    add("--authors", type=Path, metavar="JSON", help="the timings of the LM-CSS authors' code")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - {*USUAL, *WHEN_NAMED}:
        parser.error(f"unknown part {unknown.pop()}. Choices: {', '.join(USUAL + WHEN_NAMED)}")
    return asked


def main() -> None:
    asked = parse()
    # NumPy reads these when it is first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from benchmarks.tables import Results

    parts = {name: import_module(f"benchmarks.{name}") for name in asked.parts}
    with TemporaryDirectory() as scratch:
        folder = (asked.keep or Path(scratch)).resolve() / ("quick" if asked.quick else "")
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(QUICK if asked.quick else FULL, folder, asked.authors)
        cases = [(name, case) for name, part in parts.items() for case in part.cases(bench)]
        if unknown := {*(asked.only or []), *asked.skip} - {case.name for _, case in cases}:
            sys.exit(f"error: these parts have no case called {unknown.pop()}")
        results, failed = Results(bench, ["targets", *USUAL, *WHEN_NAMED]), False
        for part, case in cases:
            if case.name in (asked.only or [case.name]) and case.name not in asked.skip:
                row = measure(case, bench)
                print(f"{part}: {' | '.join(row.values())}", file=sys.stderr)
                results.add(part, row)
                failed |= row.get("Note", "").startswith("failed")
        print(results.markdown())
    sys.exit(failed)


if __name__ == "__main__":
    main()
