import json
import subprocess
import sys
from pathlib import Path


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)


def test_a_quick_run_has_a_row_for_each_chosen_case_and_says_what_it_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESR_DATA", str(tmp_path / "no data"))
    parts = ["methods", "shapes", "scaling", "recognisers", "metrics", "registration"]
    parts += ["importers", "commands", "reports", "targets", "cores", "dictionary"]
    cases = ["eigen_patches", "onnx", "fei"]
    done = benchmark(*parts, "--quick", "--keep", tmp_path, "--only", *cases)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "quick/results.json").read_text())
    counts = {part: len(rows) for part, rows in results.items() if rows}
    assert counts == {"methods": 1, "shapes": 1, "scaling": 4, "recognisers": 2, "importers": 1}
    (row,) = results["methods"].values()
    assert row["Fit"].endswith("s")
    assert row["Peak"].endswith(" MB")
    assert "| fei | skipped: " in done.stdout


def test_a_misspelt_case_is_refused():
    done = benchmark("methods", "--only", "lmccs")
    assert (done.returncode, done.stderr) == (1, "error: these parts have no case called lmccs\n")
