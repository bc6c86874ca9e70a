"""NIST's Multiple Encounter Dataset, MEDS-II (Founds and others, 2011)."""

from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import as_points, upright
from facesr.datasets.licensed.choice import draw_per_subject
from facesr.datasets.licensed.folders import LicensedSet, by_stem, find, locate, stem
from facesr.datasets.tables import read_table
from facesr.errors import InputError, about, unknown

SOURCE = LicensedSet(
    "meds",
    "MEDS-II",
    "https://www.nist.gov/itl/iad/image-group/special-database-32-multiple-encounter-dataset-meds",
)
LABELS = ("frontal", "left angle", "right angle", "left profile", "right profile")
POINTS = [
    f"{name}_{axis}" for name in ("right_pupil", "left_pupil", "bottom_stomion") for axis in "xy"
]


def frontal(data: Path, seed: int) -> list[Picture]:
    """Return one frontal picture of each subject who has one."""
    folder = SOURCE.folder(data)
    if not (tables := find(folder, r"image_landmarks\.csv")):
        if sheets := find(folder, r"image_landmarks\.xlsx?"):
            raise InputError(f"{sheets[0]}: save it as image_landmarks.csv, in the same folder")
        raise SOURCE.incomplete(data, "image_landmarks.csv")
    table = tables[0]
    rows = read_table(table, ["img_fname", "label", *POINTS])
    for line, row in rows.items():
        if row["label"].lower() not in LABELS:
            with about(f"{table}, line {line}"):
                raise unknown("label", row["label"], LABELS)
    lines = {
        stem(row["img_fname"]): n for n, row in rows.items() if row["label"].lower() == "frontal"
    }
    if not lines:
        raise InputError(f"{table}: no picture has the label Frontal")

    def points(picture: Picture) -> Array | None:
        line = lines[stem(picture.name)]
        cells = [rows[line][column] for column in POINTS]
        with about(f"{table}, line {line}"):
            return upright(as_points(cells)) if any(cells) else None

    files = by_stem(find(folder, r"s\d+-.*\.jpe?g"))
    pictures = [
        Picture(f"meds/{name}", locate(files, name, table), f"meds/{name.partition('-')[0]}")
        for name in lines
    ]
    return draw_per_subject(pictures, 1, seed, points)
