import csv

import numpy as np
import pytest
from custom_trees import cell, photo, points, save
from hypothesis import given
from hypothesis import strategies as st
from licensed_trees import write_csv
from numpy.testing import assert_allclose, assert_array_equal
from onnx_models import flattening_model
from PIL import Image

from facesr.errors import InputError
from facesr.evaluation import RECOGNISERS, anchors
from facesr.evaluation.anchors import find_anchors
from facesr.faces import FaceSet
from facesr.imaging import detector, shapefree
from facesr.imaging.crop_detector import landmarks_of_crop
from facesr.imaging.landmarks import anchors as eyes_and_mouth
from facesr.pipeline.steps import enrol, recognise, register


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FACESR_DATA", str(tmp_path / "data"))


@pytest.fixture
def no_detector(monkeypatch):
    monkeypatch.setattr(detector, "find_spec", lambda name: None)
    monkeypatch.setattr(anchors, "models", detector.models.__wrapped__)


def crop(person, number, box=(-18, -2, 110, 126), size=(128, 128), tilt=0):
    """Return a crop of an ORL picture, and where its eyes and mouth are."""
    image = photo(person, number).rotate(tilt, Image.Resampling.BICUBIC, center=(46, 70))
    centre = 45.5 + 69.5j
    at = (eyes_and_mouth(points(person, number)) @ [1, 1j] - centre) / np.exp(1j * np.radians(tilt))
    at = np.c_[(at + centre).real, (at + centre).imag] - box[:2]
    image = image.crop(box)
    return image.resize(size), (at + 0.5) * size / image.size - 0.5


def registered(root, crops, given=False):
    """Save {(person, number): (crop, anchors)} as an aligned dataset; return gallery and probes."""
    rows = [["path", "subject", "role", "points"]]
    for (person, number), (image, at) in crops.items():
        save(image, root / (name := f"{person}-{number}.png"))
        rows.append([name, person, "probe" if number > 1 else "gallery", cell(at) * given])
    write_csv(root / "list.csv", rows)
    settings = {"path": str(root / "list.csv"), "aligned": True}
    for role in ("gallery", "probe"):
        register.run(root, root / role, "folder", settings, role, view={}, fold=None)
    return root / "gallery", root / "probe"


def ranks(gallery, probes, name, **settings):
    matcher = {"recogniser": name, "settings": settings}
    enrol.run(gallery=gallery, enrolled=(enrolled := gallery.with_name("enrolled")), **matcher)
    recognise.run(enrolled=enrolled, faces=probes, scores=gallery.with_name("scores"), **matcher)
    with gallery.with_name("scores").open() as file:
        return [int(row[f"{name}_rank"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("given", [False, True])
def test_dlib_recognises_people_in_crops_of_any_framing(given, tmp_path):
    pytest.importorskip("dlib")
    crops = {(person, 1): crop(person, 1) for person in range(1, 7)}
    crops |= {(p, 2): crop(p, 2, (-50, -20, 140, 170), tilt=12 * p - 40) for p in range(1, 7)}
    assert ranks(*registered(tmp_path, crops, given), "dlib") == [1] * 6


def test_a_crop_is_described_as_dlib_itself_describes_it():
    dlib = pytest.importorskip("dlib")
    image, at = crop(2, 1, tilt=10)
    image = np.asarray(image.convert("RGB"))
    finder, predictor = detector.models()
    network = dlib.face_recognition_model_v1(
        detector.dlib_weights("dlib_face_recognition_resnet_model_v1.dat")
    )
    theirs = network.compute_face_descriptor(image, predictor(image, finder(image, 1)[0]))
    (ours,) = RECOGNISERS.create("dlib").describe_at({}, image[None], at[None], True)
    assert np.linalg.norm(ours - theirs) < 0.2  # Under 0.6, dlib takes two for one person.


@pytest.mark.parametrize(
    "framing",
    [
        {"box": (14, 40, 78, 102), "size": (67, 67)},
        {"box": (-100, -80, 190, 200), "size": (150, 145)},
        {"box": (0, 0, 92, 112), "size": (33, 40)},
        {"box": (-4, -4, 96, 116), "size": (500, 600), "tilt": -40},
    ],
)
def test_the_face_is_found_in_a_tight_loose_tiny_or_tilted_crop(framing):
    pytest.importorskip("dlib")
    image, at = crop(1, 1, **framing)
    found = eyes_and_mouth(landmarks_of_crop(np.asarray(image)))
    assert_allclose(found, at, atol=0.1 * np.linalg.norm(at[1] - at[0]))


@given(angle=st.floats(-3.1, 3.1), size=st.floats(14, 50), shift=st.floats(-10, 10))
def test_the_eyes_and_mouth_land_where_the_network_wants_them(angle, size, shift):
    layout = RECOGNISERS.create("dlib", eye_gap=0.4, eye_height=0.25, mouth_height=0.75)
    wanted = np.array([23.5 + 15.5j, 55.5 + 15.5j, 39.5 + 47.5j])
    at = (wanted - wanted.mean()) * size / 32 * np.exp(1j * angle) + 70 + 60j + shift
    y, x = np.indices((120, 140))
    spots = 255 * np.exp(-(np.abs((x + 1j * y)[..., None] - at) ** 2) / 8)
    (seen,) = layout.inputs_at(
        spots[None].astype(np.uint8), np.c_[at.real, at.imag][None], (64, 80)
    )
    y, x = np.indices((64, 80))
    assert_allclose(np.einsum("yxc,yx", seen, x + 1j * y) / seen.sum((0, 1)), wanted, atol=0.3)


def test_results_are_cut_as_their_originals_and_the_detector_looks_once(tmp_path, monkeypatch):
    pytest.importorskip("dlib")
    crops = {(person, number): crop(person, number) for person in (1, 2) for number in (1, 2)}
    probes = FaceSet.load(registered(tmp_path, crops)[1])
    expected = find_anchors(probes)
    assert_allclose(expected, [crops[1, 2][1], crops[2, 2][1]], atol=3)
    monkeypatch.setattr(anchors, "landmarks_of_crop", lambda image: pytest.fail("looked again"))
    assert_array_equal(find_anchors(probes.showing(0 * probes.images)), expected)


def test_without_a_detector_only_a_deep_recogniser_needs_landmarks(tmp_path, no_detector):
    pytest.importorskip("onnxruntime")
    model = str(flattening_model(tmp_path / "model.onnx", ("n", 3, 32, 32)))
    crops = {(person, number): crop(person, number) for person in (2, 6) for number in (1, 2)}
    assert ranks(*registered(tmp_path, crops), "lbp") == [1, 1]
    with pytest.raises(InputError, match=r"2-1\.png, have no landmarks.*\[detect\].*manifest"):
        ranks(*registered(tmp_path, crops), "onnx", model=model)
    assert ranks(*registered(tmp_path, crops, given=True), "onnx", model=model) == [1, 1]
    with pytest.raises(InputError, match="need their landmarks"):
        RECOGNISERS.create("onnx", model=model).describe({}, np.zeros((1, 128, 128)), True)


def test_given_eyes_may_be_in_either_order_but_not_outside(tmp_path, no_detector):
    (first, at), (second, other) = crop(1, 1), crop(2, 1)
    crops = {(1, 1): (first, at[[1, 0, 2]]), (2, 1): (second, other), (1, 2): crop(1, 2)}
    assert_allclose(find_anchors(FaceSet.load(registered(tmp_path, crops, True)[0])), [at, other])
    crops[2, 1] = second, 2 * other
    with pytest.raises(InputError, match=r"2-1\.png: the point .* lies outside"):
        find_anchors(FaceSet.load(registered(tmp_path, crops, True)[0]))


@pytest.mark.parametrize("shift", [0, 20])
def test_a_missed_face_is_placed_only_if_the_others_share_a_frame(
    shift, tmp_path, monkeypatch, caplog
):
    usual = np.array([[45.0, 50], [80, 50], [62, 88]])
    found = iter([usual - shift, None, usual, usual + shift])
    monkeypatch.setattr(anchors, "models", lambda: None)
    monkeypatch.setattr(anchors, "landmarks_of_crop", lambda image: next(found))
    crops = {(person, 1): crop(person, 1) for person in range(1, 5)} | {(1, 2): crop(1, 2)}
    gallery = FaceSet.load(registered(tmp_path, crops)[0])
    if shift:
        with pytest.raises(InputError, match=r"finds no face in .*2-1\.png\. For a deep"):
            find_anchors(gallery)
    else:
        assert_array_equal(find_anchors(gallery)[1], usual)
        assert "2-1.png" in caplog.text


def test_the_shape_free_frame_has_anchors_of_its_own():
    pytest.importorskip("dlib")
    face = shapefree.render(np.asarray(photo(1, 1)), points(1, 1))
    labels = np.array(["a"])
    faces = FaceSet(face[None], labels, labels, labels, "", face.shape, region=shapefree.region())
    assert_allclose(find_anchors(faces)[0], eyes_and_mouth(landmarks_of_crop(face)), atol=6)


def preprocessing_model(path, steps):
    """Write a model that applies each (operation, constants) and returns what it then has."""
    from onnx import TensorProto, helper, numpy_helper

    nodes, tensors, name = [], [], "x"
    for step, (operation, *values) in enumerate([*steps, ("Flatten",)]):
        own = [numpy_helper.from_array(np.float32(v), f"c{step}{i}") for i, v in enumerate(values)]
        if operation == "Div":  # PyTorch writes its constants as nodes.
            nodes.append(helper.make_node("Constant", [], [own[0].name], value=own[0]))
        else:
            tensors += own
        nodes.append(helper.make_node(operation, [name, *(t.name for t in own)], [f"y{step}"]))
        name = f"y{step}"
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, (1, 3, 8, 8))
    y = helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "model", [x], [y], tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    path.write_bytes(model.SerializeToString())


MXNET = [("Identity",), ("Sub", [127.5]), ("Mul", [1 / 128])]
STANDARDISING = ("BatchNormalization", [1] * 3, [0] * 3, [120] * 3, [60**2] * 3)


@pytest.mark.parametrize(
    ("steps", "settings", "expected"),
    [
        ([], {}, (204 - 127.5) / 127.5),
        (MXNET, {}, (204 - 127.5) / 128),
        ([("Div", 127.5), ("Add", -1)], {}, 204 / 127.5 - 1),
        ([("Div", 255)], {}, 0.8),
        ([("Sub", 104)], {}, 100),
        ([STANDARDISING], {}, 1.4),
        ([("Sub", 0.5), ("Div", 0.25)], {}, 1.2),
        ([("Relu",), *MXNET], {}, (0.6 - 127.5) / 128),  # Behind a layer, it is the network's.
        (MXNET, {"mean": 4, "divisor": 2}, (100 - 127.5) / 128),
        ([], {"mean": 0}, 204 / 127.5),
    ],
)
def test_an_onnx_model_is_normalised_once(steps, settings, expected, tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.setenv("HOME", str(tmp_path))
    preprocessing_model(tmp_path / "model.onnx", steps)
    recogniser = RECOGNISERS.create("onnx", model="~/model.onnx", **settings)
    network, shape = recogniser.but().network()
    assert_allclose(network(np.full((1, *shape, 3), 204.0)), expected, rtol=1e-4)
