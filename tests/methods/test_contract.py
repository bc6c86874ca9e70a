"""What every method must do."""

import zipfile
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from geometries import AWKWARD
from measures import psnr
from numpy.testing import assert_allclose

import facesr
from facesr import METHODS, Degradation, InputError, Pairs
from facesr.methods.framework.aligned_dictionary import AlignedDictionary
from facesr.methods.framework.task import Task
from facesr.storage import load_archive, save_archive

QUICK = {
    "kernel_cascade": {"samples": 500, "centres": 24, "stages": 1},
    "scsr": {"atoms": 64, "samples": 4000, "patch_size": 3},
    "ncsr": {"rounds": 1, "adaptive_rounds": 1, "iterations": 4, "clusters": 4, "patch_size": 6},
    "tlcr": {"k": 100, "reach": 2},
    "tlcr_rl": {"k": 100, "reach": 2, "rounds": 1},
    "yang": {"parts": 40, "rounds": 10, "atoms": 64, "samples": 2000},
    "kim_kwon": {"basis": 50, "samples": 10_000, "steps": 3},
    "selfex": {"rounds": 3},
    "position_net": {"steps": 60, "blocks": 1, "width": 16, "cascade": 0},
}
# SRCNN and SRGAN, which needs a VGG, are put to the same tests in test_deep.py.
ELSEWHERE = ("srcnn", "srgan", "_staged")  # And methods in stages have test_staged.py.
NAMES = [n for n in METHODS if not n.endswith(ELSEWHERE) and not METHODS[n].missing_extra()]
LEAST_GAINS = {"bspline": 0.1, "lanczos": 0.1}
SHRINK = Degradation(scale=4)
each_method = pytest.mark.parametrize("name", NAMES)


def fit(name, faces, shrink=SHRINK, **settings):
    return facesr.fit(name, faces, shrink, **QUICK.get(name, {}) | settings)


@pytest.fixture(autouse=True)
def checkpoints(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path_factory.getbasetemp() / "checkpoints"))


@pytest.fixture(scope="module")
def fitted(train):
    return cache(lambda name: fit(name, train))


@pytest.mark.parametrize("name", [name for name in NAMES if name != "bicubic"])
def test_it_restores_unseen_faces(name, fitted, probes):
    low = SHRINK(probes)
    gain = psnr(fitted(name).upscale(low), probes) - psnr(fitted("bicubic").upscale(low), probes)
    assert gain > LEAST_GAINS.get(name, 0.3)


@each_method
def test_a_face_is_upscaled_the_same_alone_or_in_a_batch(name, fitted, probes):
    model, low = fitted(name), SHRINK(probes[:4])
    assert_allclose(model.upscale(low[2:3]), model.upscale(low)[2:3], atol=1e-4)
    assert model.upscale(low[:0]).shape == (0, 67, 67)


@each_method
def test_a_saved_model_gives_the_same_faces(name, fitted, probes, tmp_path):
    fitted(name).save(tmp_path / "my model")
    low = SHRINK(probes[:2])
    assert_allclose(facesr.load(tmp_path / "my model").upscale(low), fitted(name).upscale(low))


@each_method
@pytest.mark.parametrize(("shape", "shrink"), AWKWARD)
def test_any_shape_and_scale(name, shape, shrink, train):
    faces = train[::7, 20 : 20 + shape[0], 20 : 20 + shape[1]]
    large = fit(name, faces, shrink).upscale(shrink(faces[:2]))
    assert large.shape == (2, *shape)
    assert psnr(large, faces[:2]) > 18


@each_method
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_flat_and_black_faces_are_no_error(name, train):
    flat = np.array([np.full((24, 20), level) for level in (0, 128, 255)])
    cornered = train[:30, :24, :20] * (np.arange(24) > 12)[:, None]
    for faces in (np.vstack([flat, flat, cornered]), flat[[0] * 20], flat[[1] * 20]):
        shrink = Degradation(2)
        large = fit(name, faces, shrink).upscale(low := shrink(faces[:3]))
        if name in ("ssr2", "eigentransformation"):  # These add the mean face's fine detail.
            assert_allclose(shrink.shrink(large), low, atol=12)
            large = fit(name, faces, shrink, safeguards=False).upscale(low)
        assert_allclose(large, faces[:3], atol=12)


@each_method
def test_colour_is_the_methods_luma_with_bicubic_chroma(name, fitted, probes):
    tint = np.array([0.587, -0.299, 0]) * 30  # Changes the colour and not the luma.
    grey = SHRINK(probes[:1]) * 0.6 + 50
    expected = fitted(name).upscale(grey)[..., None] + tint
    assert_allclose(fitted(name).upscale(grey[..., None] + tint), expected.clip(0, 255), atol=0.05)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("lmcs", {}, "Did you mean 'lmcss'"),
        ("lmcss", {"kk": 3}, "Choices: .*sparsity"),
        ("lmcss", {"k": "many"}, "k=many"),
        ("lmcss", {"k": 0}, "k=0"),
        ("lmcss", {"k": 2.5}, "k=2.5"),
        ("lmcss", {"k": True}, "k=True"),
        ("lmcss", {"k": 5000}, "only 278 training faces"),
        ("ssr2", {"penalty": True}, "penalty=True"),
        ("srcnn", {"mapping": None}, "mapping=None"),
        ("srcnn", {"mapping": 4}, "1, 3 or 5"),
        ("tlcr", {"conventions": "released"}, "overhang"),
        ("ne", {"overlap": 5}, "below patch_size"),
        ("ne", {"conventions": "old"}, "Choices: corrected, released"),
    ],
)
def test_bad_settings_are_refused(name, settings, cause, train):
    with pytest.raises(InputError, match=cause):
        facesr.fit(name, train, SHRINK, **settings)


def test_faces_of_another_size_are_refused(fitted, probes):
    with pytest.raises(InputError, match=r"\(17, 17\), not \(67, 67\)"):
        fitted("ne").upscale(probes)


def test_a_damaged_newer_or_pickled_model_is_refused(fitted, tmp_path):
    path = tmp_path / "model.npz"
    fitted("eigen_patches").save(path)
    header, arrays = load_archive(path)
    whole = path.read_bytes()
    for damaged in (b"", b"text", whole[:-100], whole[:9000] + b"flipped" + whole[9007:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=r"model\.npz: damaged"):
            facesr.load(path)
    save_archive(path, header | {"version": 99}, arrays)
    with pytest.raises(InputError, match="newer facesr"):
        facesr.load(path)
    for key in header.keys() - {"format"}:
        for damaged in (header | {key: None}, {k: v for k, v in header.items() if k != key}):
            save_archive(path, damaged, arrays)
            with pytest.raises(InputError, match=rf"model\.npz: damaged: {key}"):
                facesr.load(path)
    shortened = {name: array[:1] if array.ndim else array for name, array in arrays.items()}
    for damaged in (dict([*arrays.items()][1:]), shortened):
        save_archive(path, header, damaged)
        with pytest.raises(InputError, match="not those that were saved"):
            facesr.load(path)
    save_archive(path, header, arrays)
    with zipfile.ZipFile(path, "a") as archive, archive.open("code.npy", "w") as member:
        np.save(member, np.array([{}]))
    with pytest.raises(InputError, match="allow_pickle"):
        facesr.load(path)


def test_a_failed_save_leaves_the_old_file(fitted, tmp_path, monkeypatch):
    (tmp_path / "model").write_text("old")
    monkeypatch.setattr(np, "savez", lambda file, **arrays: file.write(b"half") / 0)
    with pytest.raises(ZeroDivisionError):
        fitted("ne").save(tmp_path / "model")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("model", "old")]


def another(method, setting):
    """Return the method with a different, valid value of the setting."""
    value = getattr(method, setting)
    numbers = [value + 1, value * 0.5] if isinstance(value, int | float) else []
    for other in [*numbers, "l2", "alm", "exact", "high", "low"]:
        with suppress(InputError):
            if (changed := method.but(**{setting: other})) != method:
                return changed
    raise AssertionError(f"no other value for {setting}")


@pytest.mark.parametrize("name", [name for name in NAMES if METHODS[name].upscale_only])
def test_settings_that_share_a_model_do_not_change_its_fit(name, train):
    faces = train[::9, 20:44, 20:44]
    model = fit(name, faces, **{"position_net": {"steps": 2}}.get(name, {}))
    pairs = Pairs(faces, SHRINK(faces), capture=SHRINK)
    # With either of SSR2's, its fit only leaves out the search for a penalty.
    for setting in set(model.method.upscale_only) - {"penalty", "misfit"}:
        arrays = another(model.method, setting).fit(pairs, None, model.task)
        np.testing.assert_equal(arrays, model.arrays, setting)


def test_the_region_of_pairs_counts_as_one_that_is_passed(train):
    faces, region = train[:20, :24, :24], np.tri(24, dtype=bool)
    model = fit("ssr2", Pairs(faces, SHRINK(faces), region))
    assert np.array_equal(model.arrays["mask_0"], region)


@pytest.mark.parametrize(("faces", "kept"), [(199, 199), (200, 200), (201, 101), (400, 200)])
def test_at_most_thins_no_more_than_it_must(faces, kept):
    assert len(Pairs(np.zeros(faces), np.zeros(faces)).at_most(200)) == kept


def test_calibration_takes_a_mask_for_each_of_many_faces_and_refuses_another_size(fitted, train):
    faces, masks = np.tile(train, (2, 1, 1)), np.zeros((2 * len(train), 17, 17), bool)
    masks[:, 5:9, 5:9] = True
    each, once = (fitted("bicubic").calibrated(faces, mask) for mask in (masks, masks[0]))
    np.testing.assert_equal(each.calibration, once.calibration)
    with pytest.raises(InputError, match=r"\(67, 67\), not \(66, 66\)"):
        fitted("bicubic").calibrated(train[:, 1:, 1:])


def test_an_array_that_no_file_could_hold_is_refused(train, monkeypatch):
    monkeypatch.setattr(METHODS["ne"], "fit", lambda *_: {"allow_pickle": np.ones(1)})
    with pytest.raises(InputError, match="another use for the name 'allow_pickle'"):
        fit("ne", train)


def test_the_aligned_dictionary_has_the_corruptions_of_its_task(train):
    points = np.random.default_rng(0).uniform(10, 56, (68, 2))
    dictionary = AlignedDictionary(train[:9], np.array([points] * 9))
    clean, noisy = (
        dictionary.fit(METHODS.create("ne"), Task(degradation=each, shape=(67, 67)), points / 4)
        for each in (SHRINK, SHRINK.but(noise=20))
    )
    assert np.std(noisy["low"] - clean["low"]) == pytest.approx(20, rel=0.1)
