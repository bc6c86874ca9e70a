"""Enhancing files: any number of them, each with its outcome, and none stopped by another."""

import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from facesr.datasets.tables import read_text
from facesr.enhancing.blending import check_output_size
from facesr.enhancing.clicking import check_display
from facesr.enhancing.enhancement import Enhancer
from facesr.enhancing.inputs import list_inputs
from facesr.enhancing.options import Options
from facesr.enhancing.outputs import FORMATS, ResultWriter, result_names
from facesr.enhancing.point_files import PointFile, SidecarFinder
from facesr.enhancing.record import NOTICE
from facesr.errors import InputError, about
from facesr.imaging.detector import dlib_weights
from facesr.imaging.names import SUFFIXES
from facesr.imaging.points import Points
from facesr.imaging.reading import count_pixels, read_image
from facesr.storage import user_path

# The faces of every picture, a file of points, "detect", "click", or None for files beside them.
PointSource = Sequence[Points] | Path | str | None
MOST_LISTED = 10  # Rejected training pictures.
NO_POINTS = (
    "has no points: give --eyes and --mouth, --points, --click or --detect, "
    "or put a .pts, .json or .csv file of the same name beside it"
)


def enhance_files(
    paths: list[Path],
    given: PointSource,
    mask: Path | None,
    options: Options,
    output: Path,
    writer: ResultWriter,
) -> bool:
    """Tell the user what became of each input, and return whether all were enhanced."""
    others = [file for file in (mask, given) if isinstance(file, Path)]
    inputs = list_inputs(paths, [output, *others] if _is_folder(output) else others)
    pictures = list(inputs.pictures)
    targets = _targets(list(inputs.pictures.values()), output)
    sidecars = SidecarFinder()
    beside = {picture: sidecars.beside(picture) for picture in pictures if given is None}
    writer.protect([*pictures, *others, *(file for files in beside.values() for file in files)])
    # What would fail for every picture is said once, before any.
    points_of = _finder(given, pictures, beside)
    if mask:
        read_image(mask)
    enhancer = Enhancer(options)
    if training := enhancer.training:
        writer.protect([user_path(options.faces), *training.files])
        _tell_of(training.rejected)

    def enhance(picture: Path, target: Path) -> list[Path]:
        size = count_pixels(picture, options.frame)
        with about(picture):
            check_output_size(size * writer.picture, options.scale)
            points = points_of(picture)
            writer.check(target, 0 if isinstance(points, str) else len(points))
        enhancement = enhancer(picture, points, mask)
        with about(picture):
            return writer.write(enhancement, target)

    for path in inputs.passed_over:
        _say(f"passed over: {path}, which is not a picture by its name")
    for problem in inputs.problems:
        _say(f"error: {problem}")
    failed, many = 0, len(pictures) > 1
    jobs = zip(pictures, targets, strict=True)
    for picture, target in tqdm(
        jobs, total=len(pictures), unit="picture", disable=None if many else True
    ):
        try:
            files = enhance(picture, target)
        except Exception as error:
            failed += 1
            is_known = isinstance(error, InputError)
            _say(f"error: {error if is_known else f'{picture}: {traceback.format_exc()}'}")
        else:
            tqdm.write(_printable(f"{picture} -> {', '.join(map(str, files))}"))
    if many:
        _say(f"{len(pictures) - failed} of {len(pictures)} pictures enhanced; {failed} failed.")
    if failed < len(pictures):
        _say(NOTICE)
    return not (failed or inputs.problems)


def _tell_of(rejected: dict[Path, str]) -> None:
    for path, reason in islice(rejected.items(), MOST_LISTED):
        _say(f"not trained on: {path}: {reason}")
    if len(rejected) > MOST_LISTED:
        _say(f"not trained on: {len(rejected) - MOST_LISTED} more pictures")


def _is_folder(output: Path) -> bool:
    return output.is_dir() or output.suffix.lower() not in (*SUFFIXES, ".json", ".pdf")


def _targets(names: list[Path], output: Path) -> list[Path]:
    if _is_folder(output):
        if output.is_file():
            raise InputError(f"{output} is a file, but is not named like a picture")
        return result_names(names, output)
    if output.suffix.lower() not in FORMATS:
        raise InputError(f"{output}: the output should be a folder or one of {', '.join(FORMATS)}")
    if len(names) > 1:
        raise InputError(f"{output}: for {len(names)} pictures the output should be a folder")
    return [output] * len(names)


def _finder(
    given: PointSource, pictures: list[Path], beside: dict[Path, list[Path]]
) -> Callable[[Path], Sequence[Points] | str]:
    """Return a function from a picture to its faces, or to the way of finding them."""
    if given is None:
        return lambda picture: _from_beside(picture, beside[picture])
    if isinstance(given, Path):
        return _from_file(PointFile(given, many=len(pictures) > 1), pictures)
    if given == "click":
        check_display()
    elif given == "detect":
        with about("--detect"):
            dlib_weights("")
    return lambda _: given


def _from_beside(picture: Path, files: list[Path]) -> list[Points]:
    if not files:
        raise InputError(NO_POINTS)
    if len(files) > 1:
        raise InputError(f"has points in both {files[0]} and {files[1]}; choose with --points")
    if NOTICE in read_text(files[0]):  # Then the picture is probably that run's result.
        raise InputError(f"{files[0]} is a record; if its points are meant, give it with --points")
    return PointFile(files[0]).faces(picture)


def _from_file(file: PointFile, pictures: list[Path]) -> Callable[[Path], list[Points]]:
    meant = defaultdict(list)
    for picture in pictures:
        with suppress(InputError):  # Said in its turn.
            meant[file.name_of(picture)].append(picture)

    def faces(picture: Path) -> list[Points]:
        if (name := file.name_of(picture)) and len(rivals := meant[name]) > 1:
            raise InputError(f"in {file.path}, {name} could be {rivals[0]} or {rivals[1]}")
        found = file.faces(picture)
        if not name and len(found) > 1 and len(pictures) > 1:
            raise InputError(f"{file.path} holds several faces, but no column 'path' to say whose")
        return found

    return faces


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def _printable(line: str) -> str:
    """A name that the terminal cannot show must not stop the run."""
    encoding = sys.stdout.encoding or "utf-8"
    return line.encode(encoding, "backslashreplace").decode(encoding)
