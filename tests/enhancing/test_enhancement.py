from hashlib import sha256

import numpy as np
import pytest
from PIL import Image

from facesr.enhancing import enhance
from facesr.enhancing.tiles import in_tiles
from facesr.errors import InputError
from facesr.imaging.degradation import Degradation
from facesr.methods import METHODS
from facesr.methods.framework.model import Model
from facesr.methods.framework.task import Task

FACE = np.s_[80:156, 56:128]  # From the brows to the chin, in the truth.
QUICK = {"settings": {"overlap": 0}}


def bicubic(pixels, scale=4):
    size = [int(length * scale) for length in pixels.shape[1::-1]]
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC))


def gain(result, small, truth, face=FACE, scale=4):
    errors = [
        np.mean((x[face] - truth[face].astype(float)) ** 2) for x in (bicubic(small, scale), result)
    ]
    return 10 * np.log10(errors[0] / errors[1])


@pytest.fixture(scope="module")
def result(inputs, points):
    return enhance(inputs / "clean.png", points)


def test_the_default_beats_bicubic_inside_the_face(result, clean, truth):
    assert gain(result.picture, clean, truth) > 1


def test_the_face_fades_into_plain_bicubic(result, clean):
    change = np.abs(result.picture.astype(int) - bicubic(clean)).max(axis=2)
    rows, columns = (slice(4 * span.start, 4 * span.stop) for span in result.faces[0].box)
    assert np.array_equal(result.faces[0].pixels, result.picture[rows, columns])
    change[rows, columns][3:-3, 3:-3] = 0
    assert change.max() <= 2


def test_the_record_can_be_checked(result, inputs, clean, points):
    record, (face,) = result.record, result.record["faces"]
    assert record["input"]["sha256"] == sha256((inputs / "clean.png").read_bytes()).hexdigest()
    assert record["training_set"]["faces"] == 398
    assert face["points"] == points.tolist()
    again = np.asarray(Image.fromarray(result.picture).resize((48, 52), Image.Resampling.BICUBIC))
    error = ((again - clean.astype(float)) @ [0.299, 0.587, 0.114])[18:38, 15:31]
    assert face["shrunk_again_rmse"]["result"] == pytest.approx(np.sqrt(np.mean(error**2)), rel=0.3)
    assert face["shrunk_again_rmse"]["result"] < face["shrunk_again_rmse"]["bicubic"] / 2


def test_an_upside_down_face_gains_too_with_its_eyes_in_either_order(clean, truth, points):
    turned = [47, 51] - points
    one, other = (enhance(clean[::-1, ::-1], xy, **QUICK) for xy in (turned, turned[[1, 0, 2]]))
    assert np.array_equal(one.picture, other.picture)
    assert gain(one.picture[::-1, ::-1], clean, truth) > 0.5


def test_a_jpeg_with_misplaced_points_still_gains(tmp_path, clean, truth, points):
    Image.fromarray(clean).save(tmp_path / "face.jpg", quality=50)
    result = enhance(tmp_path / "face.jpg", points + np.array([[0.5, 0], [0, -0.5], [-0.5, 0]]))
    assert gain(result.picture, result.original, truth) > 0.2


def test_a_fractional_scale_keeps_a_face_at_the_edge_in_place(clean, truth, points):
    small, smaller = clean[16:, 14:34], np.asarray(Image.fromarray(truth).resize((120, 130)))
    result = enhance(small, points - [14, 16], scale=2.5, **QUICK)
    assert result.picture.shape == (90, 50, 3)
    assert gain(result.picture, small, smaller[40:, 35:85], np.s_[5:55, 3:47], 2.5) > 0.5


def test_a_large_face_is_done_in_tiles_and_is_not_blurred(truth, points):
    result = enhance(truth, 4 * points + 1.5, scale=2, **QUICK)
    (face,) = result.record["faces"]
    assert face["training"] == "tiles"
    assert face["shrunk_again_rmse"]["result"] < face["shrunk_again_rmse"]["bicubic"]


@pytest.mark.parametrize("start", [(8, 8), (15, 9)])
def test_tiles_join_into_what_the_whole_would_be(clean, start):
    task = Task(degradation=Degradation(3), shape=(72, 72))
    model = Model("bicubic", METHODS.create("bicubic"), task, {})
    tiled = in_tiles(
        model.upscale, clean, round(model.task.degradation.scale), np.zeros((52, 48), bool), start
    )
    assert (
        np.abs(tiled - task.degradation.enlarge(clean[None], (156, 144))[0].clip(0, 255)).max()
        < 1.5
    )


def test_a_users_generic_method_is_fitted_once_for_all_faces(tmp_path, clean, points, monkeypatch):
    monkeypatch.setattr(METHODS, "added", {})
    (tmp_path / "brighter_method.py").write_text(
        "import facesr\n"
        "class Brighter(facesr.Method):\n"
        "    title, generic = 'Brighter', True\n"
        "    def fit(self, training, validation, task):\n"
        f"        with open({str(tmp_path / 'fits')!r}, 'a') as log: log.write('.')\n"
        "        return {'by': 20}\n"
        "    def upscale(self, arrays, low, task): return task.enlarge(low) + arrays['by']\n"
    )
    dim, method = np.hstack([clean, clean]) // 2, str(tmp_path / "brighter_method.py")
    result = enhance(dim, [points, points + np.array([48, 0])], method=method, noise=0)
    assert (tmp_path / "fits").read_text() == "."
    assert np.abs(result.picture[FACE] - (bicubic(dim)[FACE] + 20.0)).mean() < 1


def test_each_of_several_faces_is_enhanced_and_all_else_is_left(clean, truth, points):
    wide = np.pad(np.hstack([clean, clean]), [(0, 300), (0, 400), (0, 0)], "edge")[..., 1]
    result = enhance(wide, [points, points + np.array([48, 0])], **QUICK)
    for left in (0, 192):
        assert gain(result.picture[:208, left : left + 192], clean[..., 1], truth[..., 1]) > 0.5
    assert np.array_equal(result.picture[208:], bicubic(wide)[208:])


@pytest.mark.parametrize("options", [QUICK, {"method": "bicubic"}])
def test_what_lies_under_the_mask_has_no_effect(clean, points, options):
    hidden = np.zeros((52, 48), bool)
    hidden[30:37, :26] = True  # From the picture's edge, through the rim, over half the mouth.
    red = np.where(hidden[..., None], np.uint8([255, 0, 0]), clean)
    one, other = (enhance(each, points, mask=hidden, **options) for each in (clean, red))
    assert np.array_equal(one.picture, other.picture)
    assert one.record["faces"] == other.record["faces"]


def test_a_mask_is_white_or_painted_on_a_clear_layer(tmp_path, clean, points):
    hidden = np.zeros((52, 48), np.uint8)
    hidden[30:37, 20:26] = 1
    for i, layer in enumerate([hidden, 255 * hidden, np.dstack([0 * hidden, 255 * hidden])]):
        Image.fromarray(layer).save(path := tmp_path / f"{i}.png")
        record = enhance(clean, points, mask=path, method="bicubic").record
        assert record["faces"][0]["hidden_pixels"] == 42


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mask": np.ones((52, 48))}, "hides nearly all"),
        ({"mask": np.ones((48, 52))}, "mask is 52 by 48, but the picture is 48 by 52"),
        ({"scale": 1}, "scale"),
        ({"method": "lmcs"}, "Did you mean 'lmcss'"),
        ({"settings": {"kk": 1}}, "unknown setting"),
        ({"faces": "nowhere"}, "orl, lfw, a folder or a manifest"),
        ({"faces": "~nobody-has-this-name/faces"}, "orl, lfw, a folder or a manifest"),
        ({"faces": None}, "faces"),
        ({"mask": np.pad([[np.nan]], [(0, 51), (0, 47)])}, "finite numbers"),
        ({"mask": np.full((52, 48), "a")}, "finite numbers"),
        ({"mask": [[1, 0], [1]]}, "rows of the mask"),
    ],
)
def test_bad_options_are_refused(clean, points, options, cause):
    with pytest.raises(InputError, match=cause):
        enhance(clean, points, **options)


def test_a_ragged_picture_is_refused(points):
    with pytest.raises(InputError, match="rows of the picture"):
        enhance([[1, 2], [3]], points, method="bicubic")


def test_pillow_images_with_a_palette_give_what_their_files_do(clean, points, tmp_path):
    mask = Image.new("P", clean.shape[1::-1], 1)
    mask.putpalette([255, 255, 255, 0, 0, 0])
    mask.paste(0, (18, 30, 26, 36))
    picture, files = Image.fromarray(clean).quantize(), (tmp_path / "a.png", tmp_path / "m.png")
    picture.save(files[0])
    mask.save(files[1])
    for given in ((picture, files[1]), (files[0], mask)):
        results = [enhance(p, points, mask=m, method="bicubic").picture for p, m in (given, files)]
        assert np.array_equal(*results)


def test_limits_on_size_leave_the_face_of_a_huge_picture_within_reach(clean, points):
    huge = np.pad(clean[..., 1], [(0, 2000), (0, 2000)])
    result = enhance(huge, points, scale=16, method="bicubic")
    assert len(result.faces[0].pixels) > 500
    with pytest.raises(InputError, match="limit is 400"):
        result.image()
    with pytest.raises(InputError, match="limit of 16 million"):
        enhance(huge, 40 * points, method="bicubic")


def test_the_detector_finds_both_of_two_tiny_faces(clean, points):
    pytest.importorskip("dlib")
    result = enhance(np.hstack([clean, clean]), "detect", method="bicubic")
    found = np.array([face.points.anchors for face in result.faces])
    assert np.abs(found - [points, points + np.array([48, 0])]).max() < 1


def test_the_uncertainty_holds_most_true_pixels_and_changes_none(result, inputs, points, truth):
    assert result.faces[0].uncertainty is None
    mapped = enhance(inputs / "clean.png", points, uncertainty=True)
    assert np.array_equal(mapped.picture, result.picture)
    widths, (face,) = np.zeros(truth.shape[:2]), mapped.faces
    widths[*(slice(4 * span.start, 4 * span.stop) for span in face.box)] = face.uncertainty
    errors = np.abs((mapped.picture.astype(float) - truth) @ [0.299, 0.587, 0.114])
    assert 0.8 < np.mean((errors <= widths)[FACE]) < 0.97
    eye, cheek = widths[90:96, 66:76], widths[112:122, 62:72]
    assert eye.mean() > 1.5 * cheek.mean()
