"""Score `facesr enhance` against bicubic, on whole LFW photographs that were shrunk and saved.

python -m benchmarks.gains --role validation_probe --count 30 --set overlap=2    to choose
python -m benchmarks.gains --conditions clean jpeg                               to report
"""

import argparse
import time
from io import BytesIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image
from skimage.draw import polygon2mask
from skimage.morphology import convex_hull_image

from benchmarks.clock import duration
from benchmarks.tables import table
from facesr.arrays import Array
from facesr.datasets import DATASETS
from facesr.datasets.base import Picture
from facesr.enhancing.enhancement import Enhancer
from facesr.enhancing.options import Options
from facesr.imaging.colour import luma
from facesr.imaging.landmarks import anchors
from facesr.imaging.points import Points
from facesr.storage import data_folder

LFW = DATASETS.create("lfw")
# In all but the first, each of the three points is half a pixel off.
CONDITIONS: dict[str, dict[str, Any]] = {
    "clean": {},
    "jpeg": {"codec": "JPEG", "quality": 50},
    "jpeg_as_png": {"codec": "JPEG", "quality": 50, "then_png": True},
    "noisy": {"noise": 8},
    "dark_noisy_jpeg": {"contrast": 0.35, "noise": 5, "codec": "JPEG", "quality": 75},
    "video_frame": {"codec": "WEBP", "quality": 50},  # Lossy WebP is a key frame of VP8.
    "aliased": {"box": True},
}


def save_small(
    truth: Array,
    scale: int,
    path: Path,
    random: np.random.Generator,
    codec: str = "PNG",
    quality: int = 0,
    then_png: bool = False,
    noise: float = 0,
    box: bool = False,
) -> None:
    kernel = Image.Resampling.BOX if box else Image.Resampling.BICUBIC
    small = np.asarray(Image.fromarray(truth).resize((len(truth) // scale,) * 2, kernel))
    small = small + random.normal(0, noise, (*small.shape[:2], 1))
    Image.fromarray(small.round().clip(0, 255).astype(np.uint8)).save(path, codec, quality=quality)
    if then_png:
        Image.open(BytesIO(path.read_bytes())).save(path, "PNG")


def measure(
    enhancer: Enhancer, picture: Picture, condition: str, path: Path, seed: int
) -> tuple[float, ...]:
    """Return the eye distance, the PSNR of bicubic and of the result, and the map's coverage."""
    photograph, random = LFW.read(picture), np.random.default_rng(seed)
    landmarks = LFW.landmarks(picture, photograph)
    scale, settings = round(enhancer.options.scale), dict(CONDITIONS[condition])
    side = len(photograph) // scale * scale
    truth = (photograph[:side, :side] * settings.pop("contrast", 1.0)).round().astype(np.uint8)
    save_small(truth, scale, path, random, **settings)
    points = (anchors(landmarks) + 0.5) / scale - 0.5
    distance, angles = np.hypot(*points[1] - points[0]), random.uniform(0, 2 * np.pi, 3)
    points += (condition != "clean") * 0.5 * np.c_[np.cos(angles), np.sin(angles)]
    enhanced = enhancer(path, [Points.of(points)])
    result, (made,), widths = enhanced.picture, enhanced.faces, np.full((side, side), np.nan)
    if made.uncertainty is not None:
        widths[*(slice(scale * s.start, scale * s.stop) for s in made.box)] = made.uncertainty
    bicubic = Image.open(path).resize((side, side), Image.Resampling.BICUBIC)
    face = convex_hull_image(polygon2mask((side, side), landmarks[np.r_[:17, 26:16:-1], ::-1]))
    errors = luma(np.array([bicubic, result], float) - truth)[:, face]
    covered = np.mean(np.abs(errors[1]) <= widths[face])
    return distance, *10 * np.log10(255**2 / np.mean(errors**2, axis=1)), covered


def row(enhancer: Enhancer, pictures: dict[int, Picture], condition: str) -> dict[str, str]:
    """Each picture's number seeds its noise and its misplaced points."""
    with TemporaryDirectory() as folder:
        path, start = Path(folder, "small"), time.process_time()
        scores = [measure(enhancer, picture, condition, path, i) for i, picture in pictures.items()]
    seconds = (time.process_time() - start) / len(pictures)
    distance, bicubic, result, covered = np.transpose(scores)
    gains = result - bicubic
    return {
        "Input": condition,
        "Eyes, px": f"{distance.mean():.1f}",
        "Bicubic, dB": f"{bicubic.mean():.2f}",
        "Result, dB": f"{result.mean():.2f}",
        "Gain": f"{gains.mean():+.2f} ± {1.96 * gains.std(ddof=1) / len(gains) ** 0.5:.2f}",
        "Better": f"{np.mean(gains > 0):.0%}",
        "Worst": f"{gains.min():+.2f}",
        "A face": duration(seconds),
    } | ({"Covered": f"{covered.mean():.1%}"} if enhancer.options.uncertainty else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--role", default="probe")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--scales", type=int, nargs="+", default=[5, 4, 3])
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=CONDITIONS)
    parser.add_argument("--faces", default="orl")
    parser.add_argument("--method")
    parser.add_argument("--set", nargs="+", default=[], metavar="SETTING=VALUE")
    parser.add_argument("--uncertainty", action="store_true", help="also measure its coverage")
    asked = parser.parse_args()
    LFW.obtain(data_folder())
    pictures = LFW.pictures(data_folder(), asked.role)
    sample = np.random.default_rng(0).permutation(len(pictures))[: asked.count]
    settings = dict(pair.split("=", 1) for pair in asked.set)
    options = Options(
        method=asked.method, settings=settings, faces=asked.faces, uncertainty=asked.uncertainty
    )
    chosen = {i: pictures[i] for i in sample}
    cases = product(asked.conditions, asked.scales)
    print(table([row(Enhancer(options.but(scale=s)), chosen, condition) for condition, s in cases]))


if __name__ == "__main__":
    main()
