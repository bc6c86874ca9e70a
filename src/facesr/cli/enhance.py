"""The options of `facesr enhance`."""

import argparse
import sys
from pathlib import Path

from facesr.errors import InputError

HELP = """\
Enlarge pictures, and add detail to the small faces in them.

  facesr enhance photo.png --eyes 17.3,22.8 28.2,23.4 --mouth 22.2,34 -o out.png
  facesr enhance photo.png --click --sheet -o out.png
  facesr enhance frames/ --points points.csv -o enhanced/

Points are x,y in pixels from 0,0 at the top left of the upright picture. If none are given, those
of photo.png are read from photo.pts, photo.json or photo.csv. Beside out.png goes a record,
out.json. The exit status is 1 if any picture fails."""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pictures", type=Path, nargs="+", metavar="PICTURE", help="or a folder")

    points = parser.add_argument_group("points")
    add = points.add_mutually_exclusive_group().add_argument
    add("--eyes", type=_point, nargs=2, action="append", metavar="X,Y", help="in either order")
    points.add_argument(
        "--mouth", type=_point, action="append", metavar="X,Y", help="repeat both for more faces"
    )
    add("--points", type=Path, metavar="FILE", help="CSV, JSON or .pts, with 3, 5 or 68 points")
    add("--click", action="store_true", help="mark them in a window")
    add("--detect", action="store_true", help="find all faces; needs the extra 'detect'")

    add = parser.add_argument_group("enhancement").add_argument
    add("--scale", help="the enlargement, such as 2.5 (default 4)")
    add("--method", metavar="NAME", help="any of `facesr methods`, or your own .py file")
    add(
        "--set", type=_setting, action="append", metavar="KEY=VALUE", help="a setting of the method"
    )
    add("--faces", metavar="SET", help="to learn from: orl (default), lfw, a folder or a manifest")
    add("--mask", type=Path, metavar="FILE", help="a picture that is white where a face is hidden")
    add("--noise", metavar="LEVELS", help="the noise's deviation (default: measured)")
    add("--blur", metavar="PIXELS", help="the deviation of the lens's blur (default 0)")
    add("--frame", metavar="N", help="in files that hold several, from 0")

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, default="enhanced", help="a file, or a folder (enhanced/)")
    add("--crop", action="store_true", help="also each face alone, as out.face.png")
    add("--crop-only", action="store_true", help="the same, without the whole picture")
    add("--sheet", action="store_true", help="also out.sheet.png, with bicubic and the uncertainty")
    add("--overwrite", action="store_true", help="replace existing files, but never an input")


def run(asked: argparse.Namespace) -> None:
    eyes, mouths = asked.eyes or [], asked.mouth or []
    if len(eyes) != len(mouths):
        raise InputError("give --eyes and --mouth together, once for each face")

    from facesr.enhancing.batch import enhance_files
    from facesr.enhancing.options import Options
    from facesr.enhancing.outputs import ResultWriter
    from facesr.imaging.points import Points

    typed = [Points.of([*pair, mouth]) for pair, mouth in zip(eyes, mouths, strict=True)]
    points = "click" if asked.click else "detect" if asked.detect else typed or asked.points
    chosen = {k: v for k, v in vars(asked).items() if k in Options.model_fields and v is not None}
    options = Options(settings=dict(asked.set or []), uncertainty=asked.sheet, **chosen)
    writer = ResultWriter(
        not asked.crop_only, asked.crop or asked.crop_only, asked.sheet, asked.overwrite
    )
    if not enhance_files(asked.pictures, points, asked.mask, options, asked.output, writer):
        sys.exit(1)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.strip("()[] ").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' should be x,y, as in 17.3,22.8") from None
    return x, y


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' should be key=value, as in k=50")
    return key, value
