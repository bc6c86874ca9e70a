"""Faces on another scale than 0 to 255, damaged models and missing extras get a clear error."""

from contextlib import suppress
from functools import reduce
from operator import getitem

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import facesr
from facesr import METHODS, Degradation, InputError, Method, Model, Pairs
from facesr.methods.framework.task import Task
from facesr.storage import load_archive, save_archive

SHRINK = Degradation(4)
OTHER_SCALES = [
    lambda faces: faces / 255,
    lambda faces: faces / faces.max() * 1.3,
    lambda faces: faces / 127.5 - 1,
]


@pytest.fixture(scope="module")
def faces(train):
    return train[::9, 10:38, 10:34]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.npz"


def custom(change):
    class Custom(Method):
        def upscale(self, arrays, low, task):
            return change(task.enlarge(low))

    return Model("custom", Custom(), Task(degradation=SHRINK, shape=(28, 24)), {})


@pytest.mark.parametrize("rescale", OTHER_SCALES)
@pytest.mark.parametrize("shrink", [SHRINK, SHRINK.but(rounded=False)])
def test_faces_on_another_scale_are_refused_by_name(rescale, shrink, faces):
    model, low = facesr.fit("bicubic", faces, shrink), shrink(faces)
    calls = [
        ("faces to shrink", lambda: shrink(rescale(faces))),
        ("training faces", lambda: facesr.fit("ne", rescale(faces), shrink)),
        ("training faces", lambda: facesr.fit("ne", Pairs(rescale(faces), low), shrink)),
        ("training faces", lambda: facesr.fit("ne", Pairs(rescale(faces).round(), low), shrink)),
        ("small training faces", lambda: facesr.fit("ne", Pairs(faces, rescale(low)), shrink)),
        ("small calibration faces", lambda: model.calibrated(Pairs(faces, rescale(low).round()))),
        ("validation faces", lambda: facesr.fit("ssr2", faces, shrink, validation=rescale(faces))),
        ("calibration faces", lambda: model.calibrated(rescale(faces))),
        ("small faces", lambda: model.upscale(rescale(low))),
        ("results of method custom", lambda: custom(rescale).upscale(low)),
        ("results of method custom", lambda: custom(lambda x: rescale(x).round()).upscale(low)),
    ]
    for what, call in calls:
        with pytest.raises(InputError, match=f"the {what} run from (0|-1) to 1"):
            call()


@pytest.mark.parametrize("divisor", [32, 128, 256])
def test_dark_and_black_faces_pass(divisor, faces):
    dark = faces.astype(float) // divisor
    model = facesr.fit("eigen_patches", dark, SHRINK).calibrated(dark)
    assert np.abs(model.upscale(SHRINK(dark)) - dark).mean() < 0.5


def test_a_result_that_strays_from_its_input_passes(faces):
    stranger = custom(lambda enlarged: 255 - enlarged[:, ::-1])
    assert_allclose(stranger.upscale(np.full((1, 7, 6), 250)), 5)


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 255))
def test_a_damaged_byte_is_refused_or_harmless(file, place, flip):
    arrays = {"numbers": np.arange(600.0)}  # Longer than what a ZIP reader takes at once.
    save_archive(file, {"format": 1}, arrays)
    content = bytearray(file.read_bytes())
    places = [*range(450), *range(-200, 0)]  # The headers, and the directory.
    content[places[place % len(places)]] ^= flip
    file.write_bytes(content)
    with suppress(InputError):
        header, read = load_archive(file)
        assert header == {"format": 1}
        # A member that the directory has lost is missed by `load`, which knows their names.
        assert read.keys() <= arrays.keys()
        assert_array_equal(read.get("numbers", arrays["numbers"]), arrays["numbers"])


def test_a_damaged_type_does_not_change_an_array_unnoticed(file):
    save_archive(file, {}, {"numbers": np.arange(6000.0)})
    file.write_bytes(file.read_bytes().replace(b"<f8", b"<f4"))
    with pytest.raises(InputError, match=r"model\.npz: damaged"):
        load_archive(file)


def edits(header):
    """Yield nothing, each time after one change to the header, which is then undone."""
    values = [None, {}, [40, 40], "ssr2", "tlcr", "released", -1, 3, {"self": 1}]
    for path in [(), ("settings",), ("task",), ("task", "degradation")]:
        parent = reduce(getitem, path, header)
        for key, old in list(parent.items()):
            del parent[key]
            yield
            for parent[key] in values:
                yield
            parent[key] = old


@pytest.mark.parametrize("name", ["eigen_patches", "ssr2"])
def test_an_edited_header_gives_faces_or_an_input_error(name, faces, file):
    facesr.fit(name, faces[:, :16, :16], SHRINK).calibrated(faces[:, :16, :16]).save(file)
    (header, arrays), causes = load_archive(file), set()
    for _ in edits(header):
        save_archive(file, header, arrays)
        try:
            model = facesr.load(file)
            model.upscale_with_uncertainty(np.full((1, *model.task.low_shape), 99))
        except InputError as error:
            causes.add(str(error))
    assert any("model.npz: damaged: its arrays do not suit" in cause for cause in causes)


def test_a_custom_methods_own_fault_keeps_its_traceback(file, monkeypatch):
    model = custom(lambda _: {}["key"])
    monkeypatch.setattr(METHODS, "added", {"custom": type(model.method)})
    model.save(file)
    with pytest.raises(KeyError):
        facesr.load(file).upscale(np.zeros((1, 7, 6)))


@pytest.mark.parametrize(
    ("module", "missing"), [("numpy", False), ("not_installed", True), ("not_installed.x", True)]
)
def test_a_custom_extra_is_the_name_of_a_module(module, missing):
    class Custom(Method):
        extra = module
        weights: str

    assert bool(Custom.missing_extra()) == missing
    assert not Custom.learns()
