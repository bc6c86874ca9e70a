"""Each method against a literal, slow reading of its paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy import ndimage
from sklearn.linear_model import LassoLars

import facesr
from facesr import Degradation
from facesr.datasets.orl import ORL
from facesr.datasets.views import View
from facesr.methods.framework.aligned_dictionary import AlignedDictionary
from facesr.methods.framework.model import Model
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ne_hrm import NeighbourEmbeddingHRM
from facesr.methods.parts.neighbourhoods import measure_neighbourhoods

SHRINK = Degradation(4)


@pytest.fixture(scope="module")
def eye(train, probes):
    """Faces so small that they are one patch: large and small atoms, and a probe, as rows."""
    high, truth = train[:, 2:22, 2:22], probes[:1, 2:22, 2:22]
    return high.astype(float), SHRINK(high), SHRINK(truth), truth.astype(float)


def rows(images):
    return images.reshape(len(images), -1)


def affine_weights(x, atoms, ridge, locality=0):
    gram = (atoms - x) @ (atoms - x).T
    penalties = (ridge * gram.trace() + locality) * np.ones(len(atoms))
    weights = np.linalg.solve(gram + np.diag(penalties), np.ones(len(atoms)))
    return weights / weights.sum()


def standardised(eye):
    high, low, x, _ = map(rows, eye)
    mean, deviation = low.mean(1, keepdims=True), low.std(1, ddof=1, keepdims=True)
    return (high - mean) / deviation, (low - mean) / deviation, (x[0] - x.mean()) / x.std(ddof=1)


def regress(high, low, x):
    return high.T @ low @ np.linalg.inv(low.T @ low + 1e-6 * np.eye(25)) @ x


def assert_gives(name, eye, expected, **settings):
    large = facesr.fit(name, eye[0], SHRINK, safeguards=False, **settings).upscale(eye[2])
    assert_allclose(large.ravel(), expected.ravel().clip(0, 255), atol=1e-3)


@pytest.mark.parametrize("k", [30, 150, 278])
def test_lmcss(eye, k):
    high, low, x = standardised(eye)
    first = regress(high, low, x)
    atoms, target = high / np.linalg.norm(high, axis=1)[:, None], first / np.linalg.norm(first)
    code = LassoLars(0.01 / 400, fit_intercept=False).fit(atoms.T, target).coef_
    assert 30 < np.count_nonzero(code) < 150
    support = np.lexsort((-atoms @ target, -np.abs(code).round(12)))[:k]
    expected = regress(high[support], low[support], x) * eye[2].std(ddof=1) + eye[2].mean()
    assert_gives("lmcss", eye, expected, k=k)


@pytest.mark.parametrize("k", [50, 150])
def test_lmcss_does_not_depend_on_the_order_of_the_training_faces(train, probes, k):
    repeated = np.vstack([train, train[:40]])
    shuffled = np.random.default_rng(0).permutation(repeated)
    first, second = (facesr.fit("lmcss", f, SHRINK, k=k) for f in (repeated, shuffled))
    assert_allclose(first.upscale(SHRINK(probes)), second.upscale(SHRINK(probes)), atol=1e-3)


def test_ne_hrm(eye):
    high, low, x = standardised(eye)
    first = regress(high, low, x)
    nearest = high[np.argsort(np.linalg.norm(high - first, axis=1))[:40]]
    expected = affine_weights(first, nearest, 1e-4) @ nearest
    assert_gives("ne_hrm", eye, expected * eye[2].std(ddof=1) + eye[2].mean(), k=40)


def test_neighbour_preservation(eye):
    high, low, x = standardised(eye)
    truth = (eye[3].ravel() - eye[2].mean()) / eye[2].std(ddof=1)

    def nearest(signal, atoms):
        return set(np.argsort(np.linalg.norm(atoms - signal, axis=1))[:40])

    model = facesr.fit("ne_hrm", eye[0], SHRINK, k=40, safeguards=False)
    measured = measure_neighbourhoods(
        NeighbourEmbeddingHRM(k=40), model.arrays, Pairs(eye[3], eye[2]), model.task
    )
    true = nearest(truth, high)
    assert measured["preserved_low"] == len(true & nearest(x, low)) / 40
    assert measured["preserved_high"] == len(true & nearest(regress(high, low, x), high)) / 40
    assert_allclose(measured["error_high"], np.sqrt(np.mean((model.upscale(eye[2]) - eye[3]) ** 2)))


def test_lcr(eye):
    high, low, (x,), _ = map(rows, eye)
    distances = np.sum((low - x) ** 2, axis=1)
    assert_gives("lcr", eye, affine_weights(x, low, 1e-6, 0.04 * distances) @ high)


def test_tlcr_with_reproducing_learning(train, probes, monkeypatch):
    monkeypatch.setattr("facesr.methods.tlcr.CHUNK", 50)
    faces, low = list(train[:25, :20, :16].astype(float)), SHRINK(probes[:1, :20, :16])
    smooth = SHRINK.enlarge(low, (20, 16))[0]

    def feature(picture, top, left, shift):
        patch = picture[top : top + 12, left : left + 12].ravel()
        return np.r_[patch - patch.mean(), 10 * np.abs(shift)]

    def tlcr(faces):
        enlarged = SHRINK.enlarge(SHRINK(faces), (20, 16))
        total, layers = np.zeros((2, 20, 16))
        for top, left in [(0, 0), (0, 4), (8, 0), (8, 4)]:
            atoms, missed = [], []
            for face, blurred in zip(faces, enlarged, strict=True):
                for shift in np.mgrid[-4:5:2, -4:5:2].reshape(2, -1).T:
                    y, x = top + shift[0], left + shift[1]
                    if 0 <= y <= 8 and 0 <= x <= 4:
                        atoms.append(feature(blurred, y, x, shift))
                        missed.append((face - blurred)[y : y + 12, x : x + 12])
            probe = feature(smooth, top, left, [0, 0])
            distances = np.sum((atoms - probe) ** 2, axis=1)
            near = np.argsort(distances)[:60]
            weights = affine_weights(probe, np.array(atoms)[near], 1e-6, 0.04 * distances[near])
            total[top : top + 12, left : left + 12] += np.tensordot(
                weights, np.array(missed)[near], 1
            )
            layers[top : top + 12, left : left + 12] += 1
        return smooth + total / layers

    once = tlcr(faces)
    assert_gives("tlcr", (faces, None, low), once, k=60)
    thrice = tlcr([*faces, tlcr([*faces, once])])
    assert_gives("tlcr_rl", (faces, None, low), thrice, k=60, rounds=2)


def test_a_later_layer_of_line_learns_from_what_the_others_make_of_each_face(train, monkeypatch):
    monkeypatch.setattr("facesr.methods.line.CHUNK", 16)
    faces = train[::7, :20, :32]
    settings = {"k": 20, "patch_size": 3, "overlap": 1, "safeguards": False}
    two_layers = facesr.fit("line", faces, SHRINK, layers=2, **settings)
    from_others = facesr.fit("line", faces[:-1], SHRINK, **settings).upscale(SHRINK(faces[-1:]))
    assert_allclose(two_layers.arrays["input_1"][-1:].clip(0, 255), from_others, atol=1e-6)
    assert np.abs(two_layers.upscale(SHRINK(faces[:1])) - faces[:1]).mean() < 5


def test_aligning_the_dictionary_helps_a_tilted_face(tmp_path):
    orl = ORL()
    cut = [next(View(side=100).faces(orl, p)) for p in orl.pictures(tmp_path, "train")[:280:2]]
    faces, landmarks = map(np.array, zip(*cut, strict=True))
    face, points = next(View(side=100).faces(orl, orl.pictures(tmp_path, "probe")[0]))
    truth = np.rot90(face)[None, 18:82, 18:82]
    turned = np.c_[points[:, 1], 99 - points[:, 0]] - 18
    task, method = Task(degradation=SHRINK, shape=(64, 64)), facesr.METHODS.create("eigen_patches")
    arrays = AlignedDictionary(faces, landmarks).fit(method, task, SHRINK.to_small(turned))
    models = (
        Model("", method, task, arrays),
        facesr.fit("eigen_patches", faces[:, 18:82, 18:82], SHRINK),
    )
    aligned, unaligned = (np.mean((m.upscale(SHRINK(truth)) - truth) ** 2) for m in models)
    assert aligned < 0.9 * unaligned


def test_jiangs_benchmark_shrinks_and_enlarges_as_its_code_does(train):
    def resized(picture, scale):
        """Pillow's bicubic is MATLAB's; padding by a multiple of the scale clamps its edges."""
        pad = 8 if scale < 1 else 2
        padded = Image.fromarray(np.pad(picture, pad, "edge").astype(np.float32))
        box = (pad, pad, padded.width - pad, padded.height - pad)
        size = [round(side * scale) for side in picture.shape[::-1]]
        return np.asarray(padded.resize(size, Image.Resampling.BICUBIC, box))

    faces, shrink = train[:, :60, :48], Degradation(4, kernel="box", rounded=False)
    blurred = ndimage.uniform_filter(faces[0].astype(float), 4, mode="constant", origin=-1)
    low = shrink(faces[:1])
    assert_allclose(low[0], resized(blurred, 1 / 4), atol=1e-3)
    bicubic = facesr.fit("bicubic", faces, shrink, conventions="jiang")
    assert_allclose(bicubic.upscale(low)[0], resized(low[0], 4), atol=1e-3)
    windows = bicubic.task.grid(3, 1).windows
    assert {window.high[0].start for window in windows} == {0, 8, 16, 24, 32, 40, 48}
    assert {window.high[1].start for window in windows} == {0, 8, 16, 24, 32, 36}
