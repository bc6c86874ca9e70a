"""Timings of all that facesr does. Run `python -m benchmarks --help` in the repository's root."""
