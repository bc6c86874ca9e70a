"""The Face Recognition Grand Challenge, version 2 (Phillips and others, 2005)."""

from collections.abc import Callable
from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import read_xml, xml_points
from facesr.datasets.licensed.choice import draw_per_subject, marked
from facesr.datasets.licensed.folders import LicensedSet, by_stem, find, locate, stem
from facesr.errors import InputError, about

SOURCE = LicensedSet("frgc", "FRGC v2", "https://cvrl.nd.edu/projects/data/")
# Only these lists tell the two kinds of picture apart.
CONTROLLED, UNCONTROLLED = "FRGC_Exp_2.0.4_Target.xml", "FRGC_Exp_2.0.4_Query.xml"
TRAINING, METADATA = "FRGC_Exp_2.0.1_Training.xml", "FRGC_2.0_Metadata.xml"


def controlled(data: Path, seed: int) -> list[Picture]:
    """Return one studio picture of each subject."""
    stills = _Stills(data, CONTROLLED)
    return draw_per_subject(stills.listed(CONTROLLED), 1, seed, stills.points)


def uncontrolled(data: Path, seed: int) -> list[Picture]:
    """Return two uncontrolled pictures of each subject who has a controlled one."""
    stills = _Stills(data, CONTROLLED, UNCONTROLLED)
    gallery = stills.lists[CONTROLLED]
    enrolled = {name[:5] for name in gallery}
    pictures = stills.listed(UNCONTROLLED, lambda n: n[:5] in enrolled and n not in gallery)
    return draw_per_subject(pictures, 2, seed, stills.points)


def all_stills(data: Path) -> list[Picture]:
    """Return every picture of the training, target and query lists that has points."""
    stills = _Stills(data, TRAINING, CONTROLLED, UNCONTROLLED)
    pictures = {p.name: p for listing in stills.lists for p in stills.listed(listing)}
    return marked(pictures.values(), stills.points)


class _Stills:
    """Some of the set's lists, joined to its files and its metadata."""

    def __init__(self, data: Path, *listings: str) -> None:
        found = find(SOURCE.folder(data), r"\d{5}d\d+\.jpg|FRGC_.*\.xml")
        self._files = by_stem(found)
        self._xml = {path.name.lower(): path for path in found if path.suffix.lower() == ".xml"}
        for name in (*listings, METADATA):
            if name.lower() not in self._xml:
                raise SOURCE.incomplete(data, f"{name} (from BEE_DIST)")
        self.lists = {name: _read_list(self._xml[name.lower()]) for name in listings}
        self._ids = {name: its for each in self.lists.values() for name, its in each.items()}
        self._metadata = self._xml[METADATA.lower()]
        recordings = read_xml(self._metadata).iterfind(".//{*}Recording")
        self._recordings = {recording.get("recording_id"): recording for recording in recordings}

    def listed(self, listing: str, wanted: Callable[[str], bool] = bool) -> list[Picture]:
        source, names = self._xml[listing.lower()], list(filter(wanted, self.lists[listing]))
        if self._recordings.keys().isdisjoint(self._ids[name] for name in names):
            raise InputError(
                f"{self._metadata}: no recording_id is that of a usable still in {source.name}"
            )
        return [
            Picture(f"frgc/{n}", locate(self._files, n, source), f"frgc/{n[:5]}") for n in names
        ]

    def points(self, picture: Picture) -> Array | None:
        if (recording := self._recordings.get(self._ids[stem(picture.name)])) is None:
            return None
        with about(f"{self._metadata}, recording {recording.get('recording_id')}"):
            return xml_points(recording, ("RightEyeCenter", "LeftEyeCenter", "Mouth"))


def _read_list(path: Path) -> dict[str, str]:
    """Return each still's recording, by the still's name, which starts with its subject."""
    presentations = read_xml(path).findall(".//{*}presentation[@file-name][@name]")
    if not presentations:
        raise InputError(f"{path}: no presentation with a name and a file-name")
    return {stem(still.attrib["file-name"]): still.attrib["name"] for still in presentations}
