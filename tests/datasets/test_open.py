import csv
import hashlib
import tarfile
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facesr import InputError
from facesr.datasets.base import ROLES, checksum
from facesr.datasets.download import download_archive
from facesr.datasets.fei import FEI
from facesr.datasets.lfw import LFW, read_split
from facesr.datasets.orl import ORL
from facesr.datasets.protocol import check_protocol
from facesr.imaging.landmarks import anchors


def roles(dataset, data):
    return {role: pictures for role in ROLES if (pictures := dataset.pictures(data, role))}


@pytest.mark.parametrize("folds", [2, 5, 7, 40])
def test_orl_tests_everyone_once_and_never_with_their_own_dictionary(folds, tmp_path):
    split = roles(ORL(folds=folds), tmp_path)
    assert len({p.name for p in split["probe"]}) == len(split["probe"]) == 358
    assert len({p.subject for p in split["gallery"]}) == len(split["gallery"]) == 40
    for fold in range(folds):
        people = [
            {p.subject for p in split[role] if p.fold == fold}
            for role in ("train", "validation_probe", "probe")
        ]
        assert len(set.union(*people)) == sum(map(len, people)) == 40


def test_every_orl_picture_is_the_pinned_one_and_decodes(tmp_path):
    split = roles(ORL(), tmp_path)
    for picture in split["gallery"] + split["probe"]:
        assert checksum(picture.path) == picture.pinned
        assert ORL().read(picture).shape == (112, 92)


def test_registered_orl_faces_have_their_eyes_where_the_template_does(train):
    mean = train.mean(axis=0)
    for column in (12, 53):
        around = mean[8:20, column - 6 : column + 7]
        assert (
            np.abs(np.subtract(np.unravel_index(around.argmin(), around.shape), (4, 6))).max() <= 2
        )


def test_the_detector_remakes_the_committed_landmarks(tmp_path):
    pytest.importorskip("dlib")
    for _, (picture, points) in zip(range(10), ORL().label(tmp_path), strict=False):
        assert np.abs(points - picture.landmarks).max() <= 1


def test_the_lfw_and_fei_splits_have_the_papers_sizes(tmp_path):
    lfw, fei = roles(LFW(), tmp_path), roles(FEI(), tmp_path)
    assert [len(lfw[role]) for role in ("train", "gallery", "probe")] == [1203, 889, 930]
    assert set(Counter(p.subject for p in lfw["probe"]).values()) == {2}
    assert [len(fei[role]) for role in ("train", "probe")] == [360, 40]
    check_protocol(lfw)


def test_lfw_landmarks_agree_with_an_independent_detector(shared):
    ours = {
        p.name: p
        for r, ps in roles(LFW(), shared / "data").items()
        if r != "small_probe"
        for p in ps
    }
    with (shared / "data/lfw-protocol.csv").open() as file:
        theirs = {
            row[0]: np.reshape(row[3:], (3, 2)).astype(float) for row in list(csv.reader(file))[1:]
        }
    gaps = [np.linalg.norm(anchors(ours[name].landmarks) - theirs[name], axis=1) for name in theirs]
    assert np.median(gaps) < 3
    assert np.percentile(gaps, 99) < 10
    assert all(checksum(picture.path) == picture.pinned for picture in ours.values())


SPLIT = [("007/007_0001.jpg", "007", "train"), ("NA/NA_0002.jpg", "NA", "wild_probe")]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    separator=st.sampled_from([",", ";", "\t", ", "]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    before=st.sampled_from([[], [""], ["My split, second try", ""]]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    quote=st.sampled_from(["", '"']),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    order=st.permutations(range(3)),
    rows=st.permutations([*SPLIT, ("", "", "")]),
)
def test_a_split_reads_the_same_however_it_was_saved(
    tmp_path, separator, newline, before, case, quote, encoding, order, rows
):
    table = [[case(name) for name in ("path", "subject", "role")]]
    table += [(path, subject, case(role)) for path, subject, role in rows]
    lines = [separator.join(quote + row[i] + quote for i in order) for row in table]
    (tmp_path / "split.csv").write_bytes(newline.join(before + lines).encode(encoding))
    assert read_split(tmp_path / "split.csv") == SPLIT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,role\na/1.jpg,train", "no header with the columns path, subject, role"),
        ("path,subject,role\na/1.jpg,a,trian", "line 2: unknown role 'trian'"),
        ("path,subject,role\na/1.jpg,,train", "line 2: no subject"),
        ("path,subject,role\na/1.jpg,a,small_probe", "line 2: small_probe is facesr's own"),
        ("path,subject,role\na/1.jpg,b,train", "line 2: a/1.jpg is not in the folder of subject b"),
        ("path,subject,role\na/1.jpg,a,train\na/1.jpg,a,probe", "line 3: a/1.jpg is on line 2 too"),
    ],
)
def test_a_bad_split_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "split.csv").write_text(text)
    with pytest.raises(InputError, match=rf"split\.csv.*{cause}"):
        read_split(tmp_path / "split.csv")


def test_no_bystander_comes_from_a_photograph_that_is_learnt_from(tmp_path):
    first, *others = (picture.name for picture in LFW().pictures(tmp_path, "small_probe"))
    (split := tmp_path / "s.csv").write_text(f"path,subject,role\n{first},Scott Sullivan,train")
    assert [p.name for p in LFW(protocol=split).pictures(tmp_path, "small_probe")] == others
    assert len(others) == 5


def test_a_split_in_an_unknown_home_is_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        LFW(protocol="~nobody-has-this-name/split.csv").pictures(tmp_path, "train")


@pytest.fixture
def served(tmp_path):
    """The address and SHA-256 of a small archive on a local server."""
    (tmp_path / "site").mkdir()
    with tarfile.open(tmp_path / "site/lfw.tgz", "w:gz") as archive:
        for name in ("lfw/a/1.jpg", "lfw/notes.txt"):
            member = tarfile.TarInfo(name)
            member.size = 4
            archive.addfile(member, BytesIO(b"face"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        digest = hashlib.sha256((tmp_path / "site/lfw.tgz").read_bytes()).hexdigest()
        yield f"http://127.0.0.1:{server.server_port}/lfw.tgz", digest
        server.shutdown()


def test_a_download_is_unpacked_once(served, tmp_path):
    url, digest = served
    LFW(url=url, sha256=digest).obtain(tmp_path / "data")
    assert (tmp_path / "data/lfw/a/1.jpg").read_bytes() == b"face"
    LFW(url=f"{url}.gone").obtain(tmp_path / "data")
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["lfw"]


@pytest.mark.parametrize("suffix", ["", ".gone"])
def test_a_failed_download_says_what_to_fetch_and_leaves_nothing(served, tmp_path, suffix):
    with pytest.raises(InputError) as refusal:
        LFW(url=served[0] + suffix).obtain(tmp_path / "data")
    assert served[0] in str(refusal.value)
    assert str(tmp_path / "data/lfw") in str(refusal.value)
    assert not list((tmp_path / "data").iterdir())


def test_pictures_may_be_pinned_in_place_of_their_archive(served, tmp_path):
    folder = tmp_path / "data/set"
    with pytest.raises(InputError, match=r"a/1\.jpg does not have the pinned checksum"):
        download_archive(served[0], folder, "lfw", pictures={"a/1.jpg": "0" * 12})
    pinned = {"a/1.jpg": hashlib.sha256(b"face").hexdigest()[:12]}
    download_archive(served[0], folder, "lfw", pictures=pinned)
    assert [path.name for path in folder.rglob("*.*")] == ["1.jpg"]
