"""What every method must do."""

import zipfile
from functools import cache

import numpy as np
import pytest
from geometries import AWKWARD
from numpy.testing import assert_allclose

import facesr
from facesr import METHODS, Degradation, InputError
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
}
# Methods behind an optional extra have tests of their own.
NAMES = [name for name, method in METHODS.items() if not method.extra]
# 278 faces cannot span a whole new one, so the global methods stay below interpolation.
LEAST_GAINS = {"ssr2": -3, "eigentransformation": -3, "bspline": 0.1, "lanczos": 0.1}
SHRINK = Degradation(scale=4)
each_method = pytest.mark.parametrize("name", NAMES)


def fit(name, faces, shrink=SHRINK, **settings):
    return facesr.fit(name, faces, shrink, **QUICK.get(name, {}) | settings)


def psnr(faces, truth):
    return 10 * np.log10(255**2 / np.mean((faces - truth) ** 2))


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
    for faces in (np.vstack([flat, flat, cornered]), flat[[0, 0, 0]], flat[[1, 1]]):
        large = fit(name, faces, Degradation(2)).upscale(Degradation(2)(faces[:3]))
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
    for damaged in (dict([*arrays.items()][1:]), {name: a[:1] for name, a in arrays.items()}):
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
