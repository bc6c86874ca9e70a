"""What our own two methods promise beyond the common contract."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.linear_model import Ridge

import facesr
from facesr import Degradation, InputError, Pairs
from facesr.evaluation.quality import quality_scores
from facesr.imaging.occlusion import occlusion_mask
from facesr.methods.framework.task import Task
from facesr.methods.ours.augmentation import Augmentation, Sampler, Samples
from facesr.methods.ours.local_regression import Patches, fit_regression, predict
from facesr.methods.ours.mirroring import both_ways
from facesr.methods.ours.small_net import SmallNet

pytestmark = pytest.mark.xdist_group("own methods")

SHRINK = Degradation(4)
QUICK = {
    "kernel_cascade": {"samples": 1500, "centres": 64, "stages": 1, "network": 0},
    "position_net": {"steps": 150, "blocks": 2, "width": 16, "cascade": 0},
}


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path))


@pytest.fixture(params=QUICK)
def name(request):
    if request.param == "position_net":
        pytest.importorskip("torch")
    return request.param


@pytest.fixture(scope="module")
def fitted(train):
    @cache
    def fit(name, shrink=SHRINK, **settings):
        return facesr.fit(name, train, shrink, **QUICK.get(name, {}) | settings)

    return fit


def psnr(model, faces, shrink=SHRINK, mask=None):
    return quality_scores(model.upscale(shrink(faces), mask), faces)["psnr"].mean()


def test_a_short_fit_beats_interpolation_and_the_cascade_beats_lmcss(name, fitted, probes):
    rival, margin = ("lmcss", 0.3) if name == "kernel_cascade" else ("bicubic", 1)
    assert psnr(fitted(name), probes) > psnr(fitted(rival), probes) + margin


def test_the_small_net_adds_to_the_linear_stage(fitted, probes):
    alone, mixed = (fitted("kernel_cascade", stages=0, network=share) for share in (0, 0.5))
    assert psnr(mixed, probes) > psnr(alone, probes) + 0.05


@pytest.mark.parametrize("texture", [0, 2])
def test_a_result_shrinks_back_to_its_input(name, texture, fitted, probes):
    # The second half have areas of pure black and white, which clipping must not spoil.
    harsh = (3 * probes.astype(float) - 250).clip(0, 255)
    low = SHRINK.but(rounded=False)(np.vstack([probes, harsh])).round().clip(0, 255)
    model = fitted(name)
    large = type(model)(name, model.method.but(texture=texture), model.task, model.arrays).upscale(
        low
    )
    again = [
        Image.fromarray(face.astype("f4")).resize((16, 16), box=(0, 0, 64, 64)) for face in large
    ]
    misfit = (np.clip(again, 0, 255) - low[:, :16, :16])[
        :, 2:-1, 2:-1
    ]  # Pillow's edges are not MATLAB's.
    assert np.sqrt(np.mean(misfit**2, axis=(1, 2))).max() < 0.4
    assert np.abs(misfit).max() < 1


def test_a_noisy_input_is_matched_to_its_noise_and_no_closer(name, fitted, probes):
    noisy = SHRINK.but(noise=8)
    model, low = fitted(name, noisy), noisy(probes)
    again = SHRINK(model.upscale(low))
    assert 3 < np.std(again - low, axis=(1, 2)).min() < np.std(again - low, axis=(1, 2)).max() < 9
    assert np.std(again - SHRINK(probes)) < 7


def test_texture_trades_error_for_lbp_histograms(fitted, probes):
    model = fitted("kernel_cascade")
    plain, grainy = (
        quality_scores(
            model.method.but(texture=t).upscale(model.arrays, SHRINK(probes), model.task), probes
        )
        for t in (0, 1)
    )
    assert (grainy["psnr"] < plain["psnr"]).all()
    assert (grainy["texture_consistency"] > plain["texture_consistency"]).all()


def test_the_robust_variant_beats_bicubic_where_the_plain_one_does_not(fitted, probes):
    robust, bicubic = fitted("kernel_cascade", robust=True), fitted("bicubic")
    for corruptions in ({}, {"blur": 1}, {"noise": 10}, {"jpeg": 30}):
        assert psnr(robust, probes, shrink := SHRINK.but(**corruptions)) > psnr(
            bicubic, probes, shrink
        )
    assert psnr(fitted("kernel_cascade"), probes, shrink) < psnr(bicubic, probes, shrink)


def test_hidden_pixels_are_guessed_better_than_by_a_smooth_fill(name, fitted, probes):
    mask = occlusion_mask("eyes", (67, 67))
    assert psnr(fitted(name), probes, mask=mask) > psnr(fitted("lmcss"), probes, mask=mask) + 1
    covered = SHRINK(np.where(mask, 255, probes))
    assert_array_equal(*(fitted(name).upscale(low, mask) for low in (covered, SHRINK(probes))))


def test_samples_are_the_faces_moved_as_they_say(train):
    task = Task(degradation=SHRINK, shape=(67, 67))
    sampler = Sampler(
        Pairs(train, SHRINK(train), capture=SHRINK), task, Augmentation(shift=2, warp=0)
    )
    batch = sampler.draw(np.arange(40), np.random.default_rng(0))
    assert_array_equal(batch.low, SHRINK(batch.high))
    assert set(batch.moves[:, 2]) == {0, 1}
    for face, sample, (down, across, mirrored) in zip(train, batch.high, batch.moves, strict=False):
        # The template's eyes, at 12 and 53, swap places under this mirror.
        face = np.roll(face[:, ::-1], -1, axis=1) if mirrored else face
        moved = np.roll(face, (-int(down), -int(across)), (0, 1))
        assert_array_equal(sample[9:-9, 9:-9], moved[9:-9, 9:-9])


def test_small_faces_from_elsewhere_are_learnt_as_they_are(train, probes):
    def darker(faces):
        return SHRINK(faces) / 2

    model = facesr.fit("kernel_cascade", Pairs(train, darker(train)), SHRINK, stages=0)
    assert psnr(model, probes, darker) > 24


def test_the_kernel_learns_what_no_linear_map_can():
    random = np.random.default_rng(0)
    features = 20 * random.normal(size=(2, 2, 3000))
    patches = Patches(features.reshape(4, -1) + 128, features, np.zeros((3, 3000)))
    residuals = np.abs(features[0, :1] - features[1, 1:])
    first, last = (
        Patches(*(each[..., part] for each in patches)) for part in (np.s_[:2000], np.s_[2000:])
    )
    known, wanted = residuals[:, :2000], residuals[0, 2000:]
    linear = Ridge().fit(first.around.T, known[0]).predict(last.around.T)
    errors = [
        predict(fit_regression(first, known, centres, 1e-3, random)[0], last) - wanted
        for centres in (0, 100)
    ]
    assert errors[0].std() == pytest.approx(np.std(linear - wanted), rel=0.02)
    assert errors[1].std() < errors[0].std() / 4


@pytest.mark.parametrize("name", ["first", "spread", "bias", "mix", "last"])
def test_the_small_nets_gradients_are_those_of_its_loss(name, train):
    random, shrink = np.random.default_rng(0), Degradation("40/15")
    high = train[:3, 20:39, 20:34].astype(np.float32)
    batch = Samples(high, shrink(high).astype(np.float32), np.tile(np.float32([1, -2, 1]), (3, 1)))
    net = SmallNet(Task(degradation=shrink, shape=high.shape[1:]), noise=2)
    region = random.random(high.shape[1:]) < 0.8
    weights = net.first_weights(batch.low, random)
    weights["last"] += random.normal(0, 0.05, weights["last"].shape)
    gradient = net.gradients(weights, batch, region)[name]

    def loss(step):
        faces = net.estimate(weights | {name: weights[name] + step}, batch.low, batch.moves[0])
        return np.sqrt(1 + np.mean((region * (faces - high)) ** 2, axis=(1, 2))).mean()

    step = 3e-3 * gradient / np.linalg.norm(gradient) * random.uniform(0, 2, gradient.shape)
    assert (loss(step) - loss(-step)) / 2 == pytest.approx(np.sum(gradient * step), rel=0.01)


@given(
    st.sampled_from([Degradation(2), Degradation(5), Degradation(4, kernel="box")])
    | st.sampled_from([Degradation(8, kernel="pyramid"), Degradation("40/15")]),
    st.integers(60, 75),
    st.integers(-2, 2),
)
def test_the_estimate_from_a_mirror_image_lands_on_the_face(shrink, width, offset):
    shrink, task = shrink.but(rounded=False), Task(degradation=shrink, shape=(64, width))
    ramp = np.broadcast_to(3.0 * np.arange(width), (1, 64, width))
    told = []

    def estimate(low, move):
        told.append((move, faces := task.interpolate(low)))
        return faces.copy()

    faces = both_ways(estimate, shrink(ramp), offset, 16, task)
    assert_allclose(faces[0, 32, 28:-28], ramp[0, 32, 28:-28], atol=0.1)
    assert len(told) == 2 or not shrink.scale.is_integer()
    for (_, across, mirrored), face in told[1:]:  # As `Sampler` would have made it.
        assert mirrored
        assert face[0, 32, 30] == pytest.approx(3 * (width - 1 - 30 - across - offset), abs=0.1)


@pytest.mark.parametrize("lopsided", [None, "jpeg", "region"])
def test_mirror_images_are_consulted_only_where_they_help(lopsided, train):
    faces, region = train[:, 10:50, 13:53], np.indices((40, 40))[1] < 16
    shrink = SHRINK.but(jpeg=50) if lopsided == "jpeg" else SHRINK
    model = facesr.fit(
        "kernel_cascade",
        Pairs(faces, shrink(faces), capture=shrink),
        SHRINK,
        region=region if lopsided == "region" else None,
        **QUICK["kernel_cascade"],
    )
    assert ("mirror_offset" in model.arrays) == (not lopsided)


def test_blended_samples_are_new_faces_with_their_own_small_ones(train):
    pairs, task = (
        Pairs(train, SHRINK(train), capture=SHRINK),
        Task(degradation=SHRINK, shape=(67, 67)),
    )
    sampler = Sampler(pairs, task, Augmentation(shift=0, warp=0, mirror=False, blend=0.5))
    batch = sampler.draw(np.arange(100), np.random.default_rng(0))
    assert 35 < np.any(batch.high != train[:100], axis=(1, 2)).sum() < 65
    assert_array_equal(batch.low, SHRINK(batch.high))


@pytest.mark.parametrize("method", ["kernel_cascade", "bicubic"])
def test_intervals_cover_nine_pixels_in_ten_and_adapt(method, train, orl, tmp_path):
    model = facesr.fit(method, train[:100], SHRINK, **QUICK.get(method, {}))
    with pytest.raises(InputError, match="calibrated"):
        model.upscale_with_uncertainty(np.zeros((1, 17, 17)))
    model.calibrated(train[100:]).save(tmp_path / "model")
    model = facesr.load(tmp_path / "model")
    faces = np.vstack([orl("probe")[0], orl("validation_probe")[0]])
    results, widths = model.upscale_with_uncertainty(SHRINK(faces))
    errors = np.abs(results - faces)
    assert 0.87 < (coverage := np.mean(errors <= widths)) < 0.93
    assert widths.mean() < 0.95 * np.quantile(errors, coverage)
    for half in (widths < np.median(widths), widths > np.median(widths)):
        assert np.mean((errors <= widths)[half]) > 0.83


@pytest.mark.parametrize(
    ("shape", "shrink"),
    [
        ((41, 29), Degradation("40/15")),
        ((7, 31), Degradation(8)),
        ((33, 20), Degradation(16, kernel="pyramid")),
    ],
)
def test_the_net_takes_any_shape_and_is_the_same_saved_or_alone(shape, shrink, train, tmp_path):
    pytest.importorskip("torch")
    faces = train[::7, 20 : 20 + shape[0], 20 : 20 + shape[1]]
    model = facesr.fit("position_net", faces, shrink, steps=5, blocks=1, width=8)
    model.save(tmp_path / "model")
    large, smooth = (enlarge(shrink(faces)) for enlarge in (model.upscale, model.task.enlarge))
    assert np.std(large - faces) < np.std(smooth - faces)
    alone = facesr.load(tmp_path / "model").upscale(shrink(faces[1:2]))
    assert_allclose(alone, model.upscale(shrink(faces))[1:2], atol=1e-6)


def test_interrupted_training_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("facesr.methods.deep.checkpoint.SECONDS_APART", 0)
    draws, draw = [], Sampler.draw

    def fit(most_draws=np.inf):
        def counted(*arguments):
            if len(draws) >= most_draws:
                raise KeyboardInterrupt
            draws.append(None)
            return draw(*arguments)

        draws.clear()
        monkeypatch.setattr(Sampler, "draw", counted)
        return facesr.fit("position_net", train, SHRINK, **QUICK["position_net"] | {"steps": 12})

    whole = fit().arrays
    assert len(draws) == 1 + 12
    with pytest.raises(KeyboardInterrupt):
        fit(1 + 7)
    resumed = fit().arrays
    assert len(draws) == 1 + 5
    for key, array in whole.items():
        assert_array_equal(resumed[key], array)
    assert not any((tmp_path / "training").iterdir())
