import re
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from facesr.pipeline.exchange import file_stems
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
