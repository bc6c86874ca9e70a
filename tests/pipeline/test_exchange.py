import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facesr import InputError
from facesr.faces import FaceSet
from facesr.pipeline.configuration.conditions import Capture
from facesr.pipeline.exchange import file_stems, name_tag, read_results
from facesr.pipeline.folds import members

names = st.text("aAé/._ -\\:人", min_size=1, max_size=4) | st.text(min_size=1, max_size=300)


@given(st.lists(names, unique=True, max_size=12))
def test_exported_names_are_portable_and_distinct_in_any_order(pictures):
    stems = file_stems(pictures)
    assert all(re.fullmatch(r"[\w-]+", stem) and len(stem.encode()) < 250 for stem in stems)
    assert len({stem.casefold() for stem in stems}) == len(pictures)
    assert file_stems(pictures[::-1]) == stems[::-1]


def test_fewer_training_faces_are_whole_people_of_one_fold_and_nested():
    faces = SimpleNamespace(subjects=np.repeat([*"abcdefgh"], 3), folds=np.repeat([0, 1], 12))
    few, more = members(faces, 1, 3), members(faces, 1, 9)
    assert set(few) < set(more) < set(range(12, 24))
    assert [len(set(faces.subjects[each])) for each in (few, more)] == [1, 3]


def test_a_result_is_read_only_for_the_scale_and_condition_in_its_name(tmp_path):
    names = np.array(["a/1.pgm", "a/2.pgm"])
    probes = FaceSet(np.zeros((2, 2, 2)), names, names, np.zeros(2), "", (8, 8))
    captures = [Capture(4), Capture(40 / 15), Capture(4, noise=5), Capture(4, kernel="box")]
    tags = [name_tag(capture, "aligned") for capture in captures]
    assert tags[:2] == ["_x4", "_x2p67"]
    for made in ["", *tags]:
        (folder := tmp_path / f"out{made}").mkdir()
        for stem in ("a_1", "a_2"):
            Image.new("L", (8, 8)).save(folder / f"{stem}{made}.png")
        for tag in tags:
            if made in ("", tag):
                assert read_results(folder, probes, tag).shape == (2, 8, 8)
            else:
                with pytest.raises(InputError, match=f"a_1{made} was made for another scale"):
                    read_results(folder, probes, tag)
