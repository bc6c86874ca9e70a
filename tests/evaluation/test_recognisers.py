import numpy as np
import pytest
from numpy.testing import assert_allclose
from onnx_models import flattening_model
from PIL import Image
from scipy import signal, spatial

from facesr import Degradation, InputError
from facesr.arrays import to_bytes
from facesr.evaluation import RECOGNISERS
from facesr.evaluation.cosine import cosine_distances, fit_whitening, whiten
from facesr.evaluation.dfd import DFD, scatters
from facesr.evaluation.gabor import gabor_features
from facesr.evaluation.identification import identification_scores
from facesr.evaluation.recogniser import Examples
from facesr.imaging.detector import dlib_weights


def blurred(faces):
    return to_bytes(Degradation(4).enlarge(Degradation(4)(faces), faces.shape[1:]))


@pytest.mark.parametrize("name", ["lbp", "gabor", "dfd", "dlib"])
def test_unseen_people_are_recognised(name, orl):
    if name == "dlib":
        pytest.importorskip("dlib")
    recogniser, (faces, subjects) = RECOGNISERS.create(name), orl("train")
    arrays = recogniser.fit(Examples(faces[::3], subjects[::3], blurred(faces[::3])))
    (gallery, people), (probes, truth) = orl("gallery"), orl("probe")
    probes = blurred(probes) if recogniser.cross_resolution else probes
    features = (
        recogniser.describe(arrays, probes, True),
        recogniser.describe(arrays, gallery, False),
    )
    ranks = identification_scores(recogniser.distances(*features), truth, people)["rank"]
    assert np.mean(ranks == 1) > 0.6  # Chance is one in eight.


def test_gabor_features_are_the_toolboxs(train):
    face, (y, x), expected = train[0, :, :58], np.mgrid[-66:67, -66:67], []
    for f in 0.25 / np.sqrt(2) ** np.arange(5):
        for angle in np.arange(8) * np.pi / 8:
            along = x * np.cos(angle) + y * np.sin(angle)
            wavelet = np.exp(-(f**2) * (x**2 + y**2) / 2 + 2j * np.pi * f * along)
            magnitude = np.abs(signal.fftconvolve(face, wavelet, "same"))
            mirrored = Image.fromarray(
                np.pad(magnitude, ((67, 67), (58, 58)), "symmetric").astype("f4")
            )
            small = np.ravel(mirrored.resize((7, 8), Image.Resampling.BILINEAR, (58, 67, 116, 134)))
            expected.append((small - small.mean()) / small.std(ddof=1))
    assert_allclose(gabor_features(face[None], 8)[0], np.ravel(expected), atol=1e-3)


def test_the_cosine_after_whitening_is_mahalanobiss():
    rows = np.random.default_rng(0).normal(size=(50, 6)) * np.arange(1, 7) + 3
    (a, b), inverse = rows[:2] - rows.mean(axis=0), np.linalg.inv(np.cov(rows.T))
    whitened = whiten(fit_whitening(rows, 6), rows)
    expected = a @ inverse @ b / np.sqrt(a @ inverse @ a * (b @ inverse @ b))
    assert 1 - cosine_distances(whitened, whitened)[0, 1] == pytest.approx(expected, abs=1e-5)


def test_dfd_differences_are_neighbouring_patches_minus_the_central_one(train):
    face = train[0].astype(float)
    around = [(y, x) for y in (-3, 0, 3) for x in (-3, 0, 3) if y or x]
    columns = [face[8 + y : 11 + y, 8 + x : 11 + x] - face[8:11, 8:11] for y, x in around]
    region = list(DFD().differences(train[:1]))[8]  # It starts at the pixel (9, 9).
    assert np.array_equal(region[0, 0], np.stack(columns, axis=-1).ravel())


def test_dfd_finds_a_planted_discriminant_in_each_resolution():
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(100), 2)
    identity = rng.normal(size=(100, 20, 1))[subjects]
    planted = [np.kron(rng.normal(size=9), rng.normal(size=8)) for _ in range(2)]
    pair = [identity * direction + rng.normal(size=(200, 20, 72)) for direction in planted]
    learnt = DFD(filters=1, weightings=1).discriminants(*scatters(*pair, subjects))
    for found, direction in zip(learnt, planted, strict=True):
        assert abs(1 - spatial.distance.cosine(found[:, 0], direction)) > 0.97


def test_the_resnet_gives_dlibs_own_descriptors(train):
    dlib = pytest.importorskip("dlib")
    recogniser = RECOGNISERS.create("dlib")
    colour = to_bytes(train[:2, ..., None] * [1, 0.8, 0.6])
    network, shape = recogniser.network()
    chips = to_bytes(recogniser.inputs(colour, shape))
    theirs = dlib.face_recognition_model_v1(
        dlib_weights("dlib_face_recognition_resnet_model_v1.dat")
    )
    assert_allclose(network(chips), theirs.compute_face_descriptor(list(chips)), atol=1e-5)


@pytest.mark.parametrize("shape", [("n", 3, 112, 96), (1, 112, 96, 3)])
def test_an_onnx_model_gets_the_face_where_and_how_it_expects_it(shape, tmp_path):
    faces = np.zeros((3, 67, 67, 3), np.uint8)
    faces[:, 12, 12, 0] = faces[:, 12, 53, 1] = faces[:, 53, 32:34, 2] = 200
    layout = {"eye_gap": 0.5, "eye_height": 0.25, "mouth_height": 0.75}
    pytest.importorskip("onnxruntime")
    path = flattening_model(tmp_path / "model.onnx", shape)
    recogniser = RECOGNISERS.create(
        "onnx", model=path, mean="1,2,3", divisor=2, channels="bgr", **layout
    )
    seen = recogniser.describe({}, faces, probes=True).reshape(3, *shape[1:])[2]
    planes = seen if shape[1] == 3 else seen.transpose(2, 0, 1)
    assert_allclose(planes[:, 0, 0], [-0.5, -1, -1.5])
    brightest = [np.unravel_index(plane.argmax(), plane.shape) for plane in planes]
    assert_allclose(brightest, [(83.5, 47.5), (27.5, 71.5), (27.5, 23.5)], atol=0.5)


def test_an_unusable_onnx_model_is_named(tmp_path):
    pytest.importorskip("onnxruntime")
    path = flattening_model(tmp_path / "model.onnx", (1, 128))
    with pytest.raises(InputError, match=r"model\.onnx: should have one input"):
        RECOGNISERS.create("onnx", model=path).check()
    path.write_text("text")
    with pytest.raises(InputError, match=r"model\.onnx: cannot be loaded"):
        RECOGNISERS.create("onnx", model=path).check()
