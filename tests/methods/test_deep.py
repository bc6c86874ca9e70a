"""The contract for the methods with a network, at tiny budgets, and what is particular to them."""

import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from geometries import AWKWARD
from hypothesis import given
from hypothesis import strategies as st
from measures import psnr
from numpy.testing import assert_allclose, assert_array_equal

import facesr
from facesr import Degradation, InputError
from facesr.methods.deep.crops import Crops
from facesr.methods.deep.grid import FineGrid
from facesr.methods.framework.task import Pairs, Task
from facesr.storage import write_text

torch = pytest.importorskip("torch")
safetensors = pytest.importorskip("safetensors.torch")
pytest.importorskip("huggingface_hub")

from facesr.methods.deep import content, training  # noqa: E402
from facesr.methods.deep.adversarial import Contest  # noqa: E402
from facesr.methods.deep.networks import Discriminator, SRResNet  # noqa: E402

SHRINK = Degradation(4)
each_method = pytest.mark.parametrize("name", ["srcnn", "srgan"])


def gain(model, truth):
    degradation = model.task.degradation
    low = degradation(truth)
    return psnr(model.upscale(low), truth) - psnr(model.task.enlarge(low).clip(0, 255), truth)


def same_weights(one, other):
    return all(np.array_equal(one.arrays[name], other.arrays[name]) for name in one.arrays)


def write_vgg(path, blocks, batch_norm=False):
    """Save a narrow VGG with so many convolutions in each block, and return its layers."""
    torch.manual_seed(0)
    layers, channels = torch.nn.Sequential(), 3
    for convolutions in blocks:
        for _ in range(convolutions):
            layers.append(torch.nn.Conv2d(channels, channels := 6, 3, padding=1))
            torch.nn.init.kaiming_normal_(layers[-1].weight)
            layers.extend([*[torch.nn.BatchNorm2d(6)] * batch_norm, torch.nn.ReLU()])
        layers.append(torch.nn.MaxPool2d(2))
    weights = layers.state_dict(prefix="features.") | {"head.fc.weight": torch.ones(2, 6)}
    safetensors.save_file(weights, path)
    return layers


@pytest.fixture(scope="module")
def vgg(tmp_path_factory):
    path = tmp_path_factory.mktemp("vgg") / "tiny vgg.safetensors"
    write_vgg(path, [2, 2])
    return str(path)


@pytest.fixture(scope="module")
def fit(vgg):
    quick = {
        "srcnn": {"steps": 4, "crop": 8},
        "srgan": {"steps": 4, "adversarial_steps": 2, "blocks": 1, "width": 16, "crop": 8}
        | {"window": 16, "content": vgg},
    }

    def fit(name, faces, shrink=SHRINK, **settings):
        return facesr.fit(name, faces, shrink, safeguards=False, **quick[name] | settings)

    return fit


@pytest.fixture(scope="module")
def fitted(fit, train):
    return cache(lambda name: fit(name, train, steps=150))


@each_method
def test_it_restores_unseen_faces(name, fitted, probes):
    assert gain(fitted(name), probes) > 0.5


@each_method
def test_a_face_is_upscaled_the_same_alone_or_in_a_batch(name, fitted, probes):
    model, low = fitted(name), SHRINK(probes[:4])
    assert_array_equal(model.upscale(low[2:3]), model.upscale(low)[2:3])
    assert model.upscale(low[:0]).shape == (0, 67, 67)


@each_method
def test_a_saved_model_gives_the_same_faces_with_no_vgg(
    name, fitted, probes, tmp_path, monkeypatch
):
    fitted(name).save(tmp_path / "my model")
    monkeypatch.delattr(content, "safe_open")
    low = SHRINK(probes[:2])
    assert_array_equal(facesr.load(tmp_path / "my model").upscale(low), fitted(name).upscale(low))


@each_method
@pytest.mark.parametrize(("shape", "shrink"), [*AWKWARD, ((3, 2), Degradation(6))])
def test_any_shape_and_scale(name, shape, shrink, fit, train):
    faces = train[::7, 20 : 20 + shape[0], 20 : 20 + shape[1]]
    model = fit(name, faces, shrink, steps=12)
    assert model.upscale(shrink(faces[:2])).shape == (2, *shape)
    assert gain(model, faces[:10]) > 0


@each_method
@pytest.mark.parametrize("shrink", [Degradation(16, kernel="pyramid"), Degradation(5.5)])
def test_it_learns_at_large_and_fractional_scales(name, shrink, fit, train, probes):
    assert gain(fit(name, train, shrink, steps=60), probes) > 0.3


@each_method
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_flat_and_black_faces_are_no_error(name, fit, train):
    flat = np.array([np.full((24, 20), level) for level in (0, 128, 255)])
    cornered = train[:30, :24, :20] * (np.arange(24) > 12)[:, None]
    for faces in (np.vstack([flat, flat, cornered]), flat[[0, 0, 0]], flat[[1, 1]]):
        large = fit(name, faces, Degradation(2)).upscale(Degradation(2)(faces[:3]))
        assert_allclose(large, faces[:3], atol=12)


@each_method
def test_the_seed_alone_decides_the_weights(name, fit, train):
    first = fit(name, train[:20])
    before = torch.manual_seed(123).get_state()
    again = fit(name, train[:20])
    again.upscale(SHRINK(train[:1]))
    assert torch.equal(torch.get_rng_state(), before)
    assert same_weights(first, again)
    assert not same_weights(first, fit(name, train[:20], seed=1))


@each_method
def test_nothing_is_learnt_from_outside_the_region(name, fit, train):
    faces, region = train[:20], np.zeros((67, 67), bool)
    region[10:30, 35:60] = True
    # Six pixels are spared around it, because a coarser grid averages its neighbours.
    spoilt = 255 - faces
    spoilt[:, 4:36, 29:66] = faces[:, 4:36, 29:66]
    clean, dirty = (Pairs(large, SHRINK(faces)) for large in (faces, spoilt))
    assert same_weights(fit(name, clean, region=region), fit(name, dirty, region=region))
    assert not same_weights(fit(name, clean), fit(name, dirty))


@given(
    st.sampled_from([Degradation(8, kernel="pyramid", rounded=False)])
    | st.builds(Degradation, st.floats(1.2, 8), rounded=st.just(False)),
    st.tuples(st.integers(110, 130), st.integers(110, 130)),
    st.integers(2, 8),
    st.integers(0, 6),
)
def test_the_grid_is_where_the_faces_were_sampled(shrink, shape, factor, margin):
    """Interpolation is exact on a slope, so a grid that slipped would find detail in one."""
    rows, columns = np.indices(shape)
    slope, middle = (rows + 0.7 * columns)[None], np.zeros(shape, bool)
    middle[54:60, 54:60] = True
    grid = FineGrid(Task(degradation=shrink, shape=shape), factor, margin)
    low = shrink(slope)
    [crop] = Crops(Pairs(slope, low, middle), grid, side=2).draw(np.random.default_rng(0), 1)
    assert crop.smooth.shape == (2 * factor + 2 * margin,) * 2
    assert abs(crop.detail).max() * 127.5 < 0.1
    # Given the slope as the detail of a black face, the way back puts it in its place.
    on_grid = FineGrid(grid.task, factor).inputs(low[0]).smooth + 1
    assert_allclose(grid.face(0 * low[0], on_grid)[middle], slope[0, middle], atol=0.1)


@pytest.mark.parametrize("term", ["content_weight", "adversarial_weight"])
def test_each_term_alone_moves_the_generator(term, fit, train):
    silent = {"pixel_weight": 0, "content_weight": 0, "adversarial_weight": 0}
    pretrained = fit("srgan", train[:20], adversarial_steps=0)
    assert same_weights(fit("srgan", train[:20], **silent), pretrained)
    assert not same_weights(fit("srgan", train[:20], **silent | {term: 1}), pretrained)


def test_the_content_term_alone_restores_faces(fit, train, probes):
    alone = {"pixel_weight": 0, "content_weight": 1, "adversarial_weight": 0}
    model = fit("srgan", train, steps=1, adversarial_steps=60, adversarial_rate=3e-3, **alone)
    assert gain(model, probes) > 0.2


def test_the_discriminator_learns_what_is_real_and_the_generator_to_deceive_it(train):
    task = Task(degradation=SHRINK, shape=(67, 67))
    crops = Crops(Pairs(train, SHRINK(train)), FineGrid(task, 4), side=4)
    with training.seeded(0):
        generator, discriminator = SRResNet(4, blocks=1, width=8), Discriminator(8)
    training.place(torch.nn.ModuleList([generator, discriminator]))
    contest = Contest(generator, discriminator, torch.nn.Identity(), 16, 0, 0, 1)

    def teach(network, turn):
        def losses(random):
            return [list(contest.losses(crops.draw(random, 4), random))[turn]]

        training.train([network], losses, steps=80, rate=5e-3, seed=[turn])

    @torch.no_grad()
    def belief():
        low, smooth, detail, _ = training.stack(crops.draw(np.random.default_rng(9), 32))
        faces = torch.cat([smooth + detail, smooth + generator(low, smooth)])
        return [float(half.mean()) for half in discriminator(faces).sigmoid().chunk(2)]

    teach(discriminator, 0)
    real, made = belief()
    assert real > 0.55 > 0.45 > made
    teach(generator, 1)
    assert belief()[1] > made + 0.1


@pytest.mark.parametrize(
    ("blocks", "layer", "length"),
    [([2, 2, 3, 3, 3], 22, 9), ([2, 2, 3, 3, 3], 53, 30), ([2, 2, 4, 4, 4], 54, 36)],
)
def test_the_features_are_those_of_vgg_16_or_19(blocks, layer, length, tmp_path):
    layers = write_vgg(tmp_path / "vgg.safetensors", blocks)
    features = content.content_features(str(tmp_path / "vgg.safetensors"), layer)
    grey = torch.rand(2, 1, 32, 32)
    colour = torch.cat([(grey - 0.485) / 0.229, (grey - 0.456) / 0.224, (grey - 0.406) / 0.225], 1)
    torch.testing.assert_close(features(2 * grey - 1), layers[:length](colour), atol=1e-4, rtol=0)


def test_a_name_is_asked_of_the_hub(vgg, fit, train, monkeypatch):
    hub = {("some/vgg", "model.safetensors"): vgg}
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *file: hub[file])
    assert same_weights(fit("srgan", train[:9], content="some/vgg"), fit("srgan", train[:9]))


def test_once_downloaded_the_content_needs_no_network(vgg, tmp_path, monkeypatch):
    def fetch(source, name):  # Into the layout of Hugging Face's cache.
        folder = tmp_path / f"models--{source.replace('/', '--')}"
        write_text(folder / "refs/main", "abc")
        (folder / "snapshots/abc").mkdir(parents=True)
        return shutil.copy(vgg, folder / "snapshots/abc" / name)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    method = facesr.METHODS.create("srgan", content="some/vgg")
    assert method.downloads
    assert not method.but(content=vgg).downloads
    assert not method.but(adversarial_steps=0).downloads
    method.download()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert len(content.content_features("some/vgg", 22)) == len(content.content_features(vgg, 22))


@pytest.mark.parametrize(
    ("source", "layer", "cause"),
    [
        ("some/vgg", 22, "content=some/vgg: .*403 Forbidden.*timm/vgg16.tv_in1k"),
        ("absent.safetensors", 22, "content=absent.safetensors: cannot be read"),
        ("pickle.pth", 22, "content=pickle.pth: cannot be read"),
        ("normalised.safetensors", 22, "not a plain VGG"),
        ("normalised.safetensors", 11, "not a plain VGG"),
        ("unbiased.safetensors", 11, "not a plain VGG"),
        ("short.safetensors", 54, "content_layer '54'.*Choices: 11, 12, 21"),
    ],
)
def test_unusable_content_is_refused_before_training(
    source, layer, cause, fit, train, tmp_path, monkeypatch
):
    def refuse(*file):
        raise OSError("403 Forbidden")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    monkeypatch.setattr(training, "train", lambda *_, **__: pytest.fail("it began to train"))
    monkeypatch.chdir(tmp_path)
    torch.save({}, "pickle.pth")
    write_vgg("normalised.safetensors", [2, 2], batch_norm=True)
    write_vgg("short.safetensors", [2, 1])
    safetensors.save_file({"features.0.weight": torch.ones(4, 3, 3, 3)}, "unbiased.safetensors")
    with pytest.raises(InputError, match=cause):
        fit("srgan", train[:9], content=source, content_layer=layer)


def test_training_that_diverges_is_an_error(fit, train):
    with pytest.raises(InputError, match="diverged"):
        fit("srgan", train[:9], pixel_weight=1e300)


def test_the_methods_are_listed_without_torch():
    code = (
        "import sys, facesr; [facesr.METHODS.create(name) for name in ('srcnn', 'srgan')]\n"
        "print({'torch', 'safetensors', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"
