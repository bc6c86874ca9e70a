import hashlib
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from facesr import InputError
from facesr.datasets.base import ROLES
from facesr.datasets.fei_london import FEILondon
from facesr.datasets.orl import ORL
from facesr.datasets.protocol import check_protocol
from facesr.imaging.landmarks import anchors

FILES = {
    "fei_normalised/1a.jpg": ("one.zip", "1a.jpg"),
    "fei_normalised/101a.jpg": ("two.zip", "part2/deeper/101a.jpg"),
    "london/neutral_front/001_03.jpg": ("neutral.zip", "neutral_front/001_03.jpg"),
}


def test_the_split_keeps_people_apart_and_half_the_probes_smile(tmp_path):
    split = {role: found for role in ROLES if (found := FEILondon().pictures(tmp_path, role))}
    check_protocol(split)
    sizes = {role: Counter(p.name[0] for p in pictures) for role, pictures in split.items()}
    assert sizes == {
        "train": {"f": 264, "l": 136},
        "validation_probe": {"f": 30, "l": 14},
        "gallery": {"f": 53, "l": 27},
        "probe": {"f": 53, "l": 27},
    }
    assert sum(p.name.endswith(("b.jpg", "_08.jpg")) for p in split["probe"]) == 40
    everyone = [picture for pictures in split.values() for picture in pictures]
    assert set(Counter(p.subject for p in everyone).values()) == {2}
    assert len({p.pinned for p in everyone}) == 604
    for part, apart in (("fei", 100), ("london", 200)):
        eyes = np.array([anchors(p.landmarks) for p in everyone if p.subject.startswith(part)])
        distances = eyes[:, 1, 0] - eyes[:, 0, 0]
        assert np.median(distances) == pytest.approx(apart, rel=0.02)
        assert distances == pytest.approx(apart, rel=0.25)


def test_landmarks_found_at_half_size_are_in_the_whole_pictures_pixels(tmp_path):
    pytest.importorskip("dlib")
    picture = ORL().pictures(tmp_path, "gallery")[0]
    large = np.array(Image.fromarray(ORL().read(picture)).resize((92 * 5, 112 * 5)))
    found = FEILondon().detect(np.pad(large, 240))
    assert abs(anchors(found) - anchors(5 * picture.landmarks + 242)).max() < 5


@pytest.fixture
def dataset(tmp_path, monkeypatch):
    """A set of three pinned files, whose archives are on a local server."""
    site, rows = tmp_path / "site", ["path,checksum,points"]
    site.mkdir()
    for name, (archive, member) in FILES.items():
        with ZipFile(site / archive, "w") as contents:
            contents.writestr(f"__MACOSX/._{member.rpartition('/')[2]}", "not a picture")
            contents.writestr(member, name)
        rows.append(f"{name},{hashlib.sha256(name.encode()).hexdigest()[:12]},{' 0' * 136}")
    (tmp_path / "list.csv").write_text("\n".join(rows))
    monkeypatch.setattr(FEILondon, "landmark_list", tmp_path / "list.csv")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{name}" for name, _ in FILES.values()]
        yield FEILondon(fei_urls=urls[:2], london_urls=urls[2:])
        server.shutdown()


def test_pictures_are_found_wherever_their_archives_keep_them(dataset, tmp_path):
    data = tmp_path / "data"
    assert dataset.awaits_download(data)
    dataset.obtain(data)
    files = {p.relative_to(data).as_posix(): p.read_text() for p in data.rglob("*") if p.is_file()}
    assert files == {name: name for name in FILES}
    assert not dataset.awaits_download(data)


@pytest.mark.parametrize(
    ("member", "cause"),
    [("101a.jpg", "pinned checksum"), ("other.jpg", "no archive has 101a"), (None, "not a zip")],
)
def test_a_wrong_archive_leaves_nothing_and_says_what_to_do(dataset, tmp_path, member, cause):
    (tmp_path / "site/two.zip").write_text("<html>Moved</html>")
    if member:
        with ZipFile(tmp_path / "site/two.zip", "w") as contents:
            contents.writestr(member, "changed")
    with pytest.raises(InputError, match=cause) as refusal:
        dataset.obtain(tmp_path / "data")
    assert dataset.fei_urls[1] in str(refusal.value)
    assert str(tmp_path / "data/fei_normalised") in str(refusal.value)
    assert not list((tmp_path / "data").iterdir())
