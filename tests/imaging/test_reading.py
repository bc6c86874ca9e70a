import csv
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps, features

from facesr.errors import InputError
from facesr.imaging.reading import read_image, read_photo

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
with (INPUTS / "cases.csv").open(encoding="utf-8") as table:
    CASES = {row["file"]: row["expected"] for row in csv.DictReader(table)}
CLEAN, GREY = (np.asarray(Image.open(INPUTS / name)) for name in ("clean.png", "grey.png"))


def psnr(image, truth=CLEAN):
    return 10 * np.log10(255**2 / max(np.mean((image.astype(float) - truth) ** 2), 1e-9))


def png(width, height, depth, kind, rows):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name] != "clear refusal"])
def test_one_face_saved_many_ways_is_read_alike(name):
    truth = GREY if "grey" in CASES[name] else CLEAN
    assert psnr(read_image(INPUTS / name), truth) > (35 if "lossy" in CASES[name] else 100)


@pytest.mark.parametrize(
    "name", ["truncated.jpg", "empty.png", "text.png", "absent.png", "reference"]
)
def test_a_file_that_cannot_be_read_is_named(name):
    with pytest.raises(InputError, match=name):
        read_image(INPUTS / name)


@given(st.sampled_from(sorted(name for name in CASES if "same" in CASES[name])), st.data())
def test_a_file_cut_short_is_refused_or_loses_nothing(name, data):
    content = (INPUTS / name).read_bytes()
    try:
        pixels = read_image(Path(name), content[: data.draw(st.integers(0, len(content)))])
    except InputError:
        return
    assert np.array_equal(pixels, read_image(INPUTS / name))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif"])
def test_every_orientation_is_read_upright(tmp_path, suffix, orientation):
    if suffix == "avif" and "avif" not in features.get_supported():
        pytest.skip("this Pillow has no AVIF")
    # Stored under the inverse of the turn that viewers apply. Only the quarter turns have another.
    image, exif = Image.fromarray(CLEAN), Image.Exif()
    image.getexif()[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    stored, exif[0x0112] = Image.fromarray(np.asarray(ImageOps.exif_transpose(image))), orientation
    options = {} if suffix == "tif" else {"quality": 95, "subsampling": "4:4:4", "speed": 10}
    stored.save(path := tmp_path / f"face.{suffix}", exif=exif, lossless=True, **options)
    assert psnr(read_image(path)) > 35


def test_damaged_exif_is_passed_over(tmp_path):
    Image.fromarray(CLEAN).save(tmp_path / "face.png", exif=b"Exif\0\0not TIFF")
    assert np.array_equal(read_image(tmp_path / "face.png"), CLEAN)


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (GREY * np.uint16(257), {"byteorder": ">"}),
        (65535 - GREY * np.uint16(257), {"photometric": "miniswhite"}),
        (np.round(GREY * (32767 / 255)).astype(np.int16), {}),
        (GREY.astype(np.int32), {}),
        (GREY * np.int32(257), {}),
        (GREY * np.uint32(0x01010101), {}),
        (GREY / np.float32(255), {}),
        (GREY.astype(np.float32), {}),
        (GREY * np.float32(257), {}),
        (CLEAN * np.uint16(257), {"photometric": "rgb"}),
    ],
)
def test_deep_tiffs_are_scaled(tmp_path, values, options):
    tifffile.imwrite(tmp_path / "deep.tif", values, **options)
    assert np.array_equal(read_image(tmp_path / "deep.tif"), CLEAN if values.ndim == 3 else GREY)


@pytest.mark.parametrize("white", [255, 1023, 4095, 65535])
@pytest.mark.parametrize(("magic", "truth"), [("P5", GREY), ("P6", CLEAN)])
def test_netpbm_is_scaled_by_its_own_maximum(magic, truth, white):
    values = np.round(truth * (white / 255)).astype(">u2" if white > 255 else "u1")
    content = f"{magic} 48 52 {white}\n".encode() + values.tobytes()
    assert np.array_equal(read_image(Path("face.pnm"), content), truth)


def test_a_packed_12_bit_tiff_is_scaled_by_its_stated_depth(tmp_path):
    bits = np.round(GREY * (4095 / 255)).astype(int)[..., None] >> np.arange(11, -1, -1) & 1
    tifffile.imwrite(path := tmp_path / "deep.tif", np.packbits(bits.reshape(52, -1), axis=1))
    with tifffile.TiffFile(path, mode="r+b") as file:
        file.pages[0].tags["ImageWidth"].overwrite(48)
        file.pages[0].tags["BitsPerSample"].overwrite(12)
    assert np.array_equal(read_image(path), GREY)


def test_16_bit_colour_png():
    content = png(48, 52, 16, 2, (CLEAN * np.uint16(257)).astype(">u2"))
    assert np.array_equal(read_image(Path("deep.png"), content), CLEAN)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (GREY * np.uint16(16), "12 bits"),
        (CLEAN * np.uint16(16), "12 bits"),
        (GREY * np.int32(4), "unclear whether white"),
        (GREY / np.float32(30), "unclear whether white"),
        (GREY / np.float32(128) - 1, "what is black"),
        (np.where(GREY > 200, np.nan, GREY).astype(np.float32), "NaN"),
    ],
)
def test_an_unclear_scale_is_refused(tmp_path, values, cause):
    tifffile.imwrite(tmp_path / "deep.tif", values)
    with pytest.raises(InputError, match=rf"deep\.tif: .*{cause}"):
        read_image(tmp_path / "deep.tif")


@pytest.mark.parametrize("mode", ["LA", "P", "PA", "RGBA", "RGBX", "CMYK", "YCbCr", "LAB"])
def test_every_mode_shows_the_same_face(tmp_path, mode):
    image = Image.fromarray(CLEAN)
    (image.quantize() if mode[0] == "P" else image).convert(mode).save(tmp_path / "face.tif")
    if mode == "YCbCr" and int(Image.__version__.partition(".")[0]) < 13:
        # These read it only if it is compressed.
        with pytest.raises(InputError, match=r"face\.tif: cannot be decoded"):
            read_image(tmp_path / "face.tif")
        image.convert(mode).save(tmp_path / "face.tif", compression="tiff_lzw")
    assert psnr(read_image(tmp_path / "face.tif"), GREY if mode == "LA" else CLEAN) > 35


def test_one_bit_is_black_and_white(tmp_path):
    Image.fromarray(GREY > 128).save(tmp_path / "face.png")
    assert np.array_equal(read_image(tmp_path / "face.png"), 255 * (GREY > 128))


@pytest.mark.parametrize("name", ["alpha.png", "palette.png", "palette.gif"])
def test_what_is_transparent_is_white_whatever_it_holds(tmp_path, name):
    if name == "alpha.png":
        clear = GREY < 30
        Image.fromarray(np.dstack([CLEAN, ~clear * np.uint8(255)])).save(tmp_path / name)
    else:
        indexed = Image.fromarray(CLEAN).quantize()
        clear = np.asarray(indexed) == indexed.getpixel((24, 50))
        indexed.save(tmp_path / name, transparency=indexed.getpixel((24, 50)))
    photo = read_photo(tmp_path / name)
    assert np.array_equal(photo.opacity == 0, clear)
    assert (photo.pixels[clear] == 255).all()
    assert psnr(photo.pixels[~clear], CLEAN[~clear]) > 35


def test_a_colour_profile_is_applied_unless_it_is_srgb_or_damaged(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    renamed = srgb.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    swapped = renamed.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    for profile, stored in [(srgb, CLEAN), (b"damaged", CLEAN), (swapped, CLEAN[..., ::-1])]:
        Image.fromarray(stored).save(tmp_path / "face.png", icc_profile=profile)
        assert psnr(read_image(tmp_path / "face.png")) > 50


def profile(space, curve, name):
    """Return Little CMS's sRGB profile with another tone curve and name, for RGB or grey."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    table = (struct.unpack_from(">4sII", srgb, 132 + 12 * i) for i in range(srgb[131]))
    tags = {tag: srgb[start : start + size] for tag, start, size in table}
    values = np.round(65535 * curve(np.linspace(0, 1, 1024))).astype(">u2")
    curves = [b"rTRC", b"gTRC", b"bTRC"] if space == b"RGB " else [b"kTRC"]
    tags |= dict.fromkeys(curves, b"curv" + struct.pack(">II", 0, 1024) + values.tobytes())
    tags[b"desc"] = tags[b"desc"].replace("sRGB".encode("utf-16-be"), name.encode("utf-16-be"))
    index, data = struct.pack(">I", len(tags)), b""
    for tag, content in tags.items():
        index += struct.pack(">4sII", tag, 132 + 12 * len(tags) + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    size = struct.pack(">I", 128 + len(index) + len(data))
    return size + srgb[4:16] + space + srgb[20:128] + index + data


def to_light(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize(
    ("mode", "space"),
    [("RGB", b"RGB "), ("P", b"RGB "), ("L", b"GRAY"), ("LA", b"GRAY"), ("L", b"RGB ")],
)
def test_a_profile_is_judged_by_its_curve_and_not_its_name(mode, space, tmp_path):
    ramp, path = Image.fromarray(np.arange(256, dtype=np.uint8)[None]), tmp_path / "ramp.png"
    ramp.convert(mode).save(path, icc_profile=profile(space, lambda v: v, "sRGB"))
    levels = np.atleast_3d(read_image(path))[0, :, 0]
    assert levels[55] == 128
    assert np.abs(255 * to_light(levels / 255) - np.arange(256)).max() < 1.5
    ramp.convert(mode).save(path, icc_profile=profile(space, to_light, "mine"))
    assert np.array_equal(np.atleast_3d(read_image(path))[0, :, 0], np.arange(256))


def test_linear_grey_of_16_bits_keeps_its_shadows(tmp_path):
    light = np.round(65535 * to_light(np.arange(256) / 255)).astype(np.uint16)[None]
    linear = profile(b"GRAY", lambda v: v, "Gray")
    Image.fromarray(light).save(tmp_path / "ramp.png", icc_profile=linear)
    assert np.abs(read_image(tmp_path / "ramp.png") - np.arange(256)).max() <= 1


def test_a_true_srgb_profile_leaves_every_colour_untouched(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(colours).save(
        tmp_path / "a.png", icc_profile=profile(b"RGB ", to_light, "c2ci")
    )
    assert np.array_equal(read_image(tmp_path / "a.png"), colours)


@pytest.mark.parametrize("suffix", ["gif", "tif", "png", "webp"])
def test_one_of_several_frames_must_be_chosen(tmp_path, suffix):
    first, *rest = (Image.fromarray(frame) for frame in (GREY, GREY[::-1], 255 - GREY))
    first.save(
        path := tmp_path / f"film.{suffix}", save_all=True, append_images=rest, lossless=True
    )
    with pytest.raises(InputError, match="holds 3 frames"):
        read_image(path)
    with pytest.raises(InputError, match="no frame 3"):
        read_photo(path, frame=3)
    assert np.array_equal(np.atleast_3d(read_photo(path, frame=1).pixels)[..., 0], GREY[::-1])


def test_previews_are_not_frames(tmp_path):
    image = Image.fromarray(CLEAN)
    image.save(tmp_path / "phone.jpg", "MPO", save_all=True, append_images=[image.reduce(2)])
    with tifffile.TiffWriter(tmp_path / "scan.tif") as file:
        file.write(CLEAN)
        file.write(CLEAN[::4, ::4], subfiletype=1)
    assert {read_image(path).shape for path in tmp_path.iterdir()} == {CLEAN.shape}


@pytest.mark.parametrize("side", [13_000, 100_000])
def test_a_huge_picture_is_refused_by_its_header(side):
    with pytest.raises(InputError, match="limit of 150 million pixels"):
        read_image(Path("huge.png"), png(side, side, 8, 0, []))
