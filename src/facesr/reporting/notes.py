"""What every table says of its figures: which faces they are of, and how those were scored."""

from collections.abc import Iterable

from facesr.evaluation.bootstrap import FEWEST_PEOPLE
from facesr.reporting.runs import Run, grouped

NO_INTERVAL = f"With fewer than {FEWEST_PEOPLE} people there is no interval."


def protocol_note(runs: list[Run], metrics: Iterable[str]) -> str:
    """Return the numbers of faces and people, the colour space and border, and any safeguards."""
    by_data = grouped(runs, lambda run: run.dataset)
    counts = [
        f"{name}: " * (len(by_data) > 1)
        + _counts(its, any(r.recognisers.keys() & r.files for r in its))
        for name, its in by_data.items()
    ]
    return " ".join(filter(None, [*counts, _scoring(runs, metrics), *_safeguards(runs)]))


def _counts(runs: list[Run], recognises: bool) -> str:
    faces = runs[0].faces_used
    fewest, most = faces["training"]
    training = f"{fewest:,} to " * (fewest < most) + _count(most, "training face")
    training += " and their mirror images" * faces["mirrored"]
    training += f" in each of {faces['folds']} folds" * (faces["folds"] > 1)
    extra, known = (max(run.faces_used.get(key, 0) for run in runs) for key in ("extra", "gallery"))
    training += f", and {extra:,} more with extra_train" * bool(extra)
    probes = f"{_count(faces['probes'], 'probe')} of {_count(faces['people'], 'person', 'people')}"
    gallery = f"; a gallery of {known:,}" * recognises
    return f"{training}; {probes}{gallery}." + f" {NO_INTERVAL}" * (faces["people"] < FEWEST_PEOPLE)


def _count(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"


def _scoring(runs: list[Run], metrics: Iterable[str]) -> str:
    known = {name: info for run in runs for name, info in run.legend.items()}
    in_colour = [known[name].title for name in metrics if name in known and known[name].colour]
    exceptions = f" (in RGB for {', '.join(in_colour)})" * bool(in_colour)
    masked = {run.faces_used["masked"] for run in runs}
    border = {
        (False,): "with no border removed",
        (True,): "inside the face's mask, with no other border",
        (False, True): "with no border removed but that of the shape-free frame's mask",
    }[*sorted(masked)]
    return f"Faces are scored in 8-bit, full-range BT.601 luma{exceptions}, {border}."


def _safeguards(runs: list[Run]) -> list[str]:
    """Name, once, the methods and scales for which each thing was done."""
    notes = []
    for note, its in grouped((run for run in runs if run.note), lambda run: run.note).items():
        rows = {run.row for run in its}
        every_variant = {run.title for run in its} - {r.title for r in runs if r.row not in rows}
        names = dict.fromkeys(run.title if run.title in every_variant else run.row for run in its)
        scales = dict.fromkeys(f"{run.scale:.3g}x" for run in its)
        at_all_scales = len(its) == sum(run.row in rows for run in runs)
        where = "" if at_all_scales else f" at {', '.join(scales)}"
        notes.append(f"{', '.join(names)}{where}: {note}.")
    return notes
