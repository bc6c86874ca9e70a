"""The time and memory that a job is expected to take, from its step, method and faces.

The rates are rounded up from runs of the open experiments on one core, and of 12,000 training faces
and 10,000 probes. The last line of a job's log has what it really took.
"""

from collections.abc import Callable
from typing import NamedTuple

from facesr.arrays import CHUNK, METHOD_CHUNK
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.planning.jobs import Job, Size

START_SECONDS, START_BYTES, TORCH_BYTES = 1, 250e6, 400e6
# The rates of methods and recognisers are for LFW's training set at 4x.
USUAL_FACES, USUAL_PIXELS, USUAL_SCALE = 1200, 67 * 67, 4


class Cost(NamedTuple):
    seconds: float
    bytes: float


class Pace(NamedTuple):
    upscale: float  # Microseconds for each large pixel.
    fit: float = 0  # Seconds, besides reading the faces and any steps of training.
    searches: bool = False  # Whether each small patch is compared with every training face's.


PACES = {
    **dict.fromkeys(["bicubic", "bspline", "lanczos"], Pace(0.1)),
    **dict.fromkeys(["eigentransformation", "position_patch", "eigen_patches"], Pace(0.15)),
    **dict.fromkeys(["ne", "ne_hrm", "lcr"], Pace(1.2, searches=True)),
    **dict.fromkeys(["lmcss", "line", "sparse_position_patch"], Pace(2, searches=True)),
    "tlcr": Pace(40, searches=True),
    "tlcr_rl": Pace(240, searches=True),
    "ssr2": Pace(1.2, fit=8, searches=True),
    "scsr": Pace(10, fit=25),
    "ncsr": Pace(200),
    "yang": Pace(6, fit=120),
    "kim_kwon": Pace(5, fit=70),
    "selfex": Pace(7),
    "srcnn": Pace(0.7),
    "srgan": Pace(0.7),
    "kernel_cascade": Pace(0.7, fit=45),
    "position_net": Pace(1.2, fit=45),
}
OWN_METHOD = Pace(10, fit=300)
# Seconds for each face. Another network is taken to be a large one.
RECOGNISERS = {"lbp": 1e-3, "cosine": 1e-3, "gabor": 4e-3, "dfd": 0.01, "dlib": 0.02}
OTHER_RECOGNISER = 0.2
# Other sets have large photographs, in which the landmarks may have to be found.
SMALL_PICTURES, PHOTOGRAPH = ("orl", "lfw", "fei"), Cost(0.2, 500e6)


def estimate(job: Job) -> Cost:
    seconds, memory = ESTIMATES.get(job.step, _report)(job)
    return Cost(START_SECONDS + seconds, START_BYTES + memory)


def _register(job: Job) -> Cost:
    size = _size(job)
    each = Cost(0, 0) if job.settings["dataset"] in SMALL_PICTURES else PHOTOGRAPH
    return Cost(1e-6 * size.total + size.faces * each.seconds, 2 * size.bytes + each.bytes)


def _filter(job: Job) -> Cost:
    """A few passes over each face."""
    sets = [_size(parent) for parent in job.builds_on()]
    seconds = 1e-7 * sum(size.total for size in sets)
    return Cost(seconds, sum(2 * size.bytes + _floats(size, CHUNK, 2) for size in sets))


def _fit(job: Job) -> Cost:
    name, size, pace = job.settings["method"], _training(job), _pace(job)
    seconds = 2e-7 * size.total
    memory = _floats(size, size.faces, 1) + size.folds * size.bytes
    if name not in PACES:
        seconds, memory = seconds + pace.fit, 2 * memory + 2 * TORCH_BYTES
    elif name == "ssr2":  # It streams the faces past a few thousand atoms.
        seconds += (
            3e-7 * size.total + pace.fit * _fineness(job) * min(size.faces / USUAL_FACES, 2) ** 2
        )
        memory = min(2 * memory, 80e3 * size.pixels) + size.bytes
    elif pace.fit or job.step == "train":  # These have a budget of samples, or of steps.
        method = METHODS.create(name, **job.settings["settings"]).plain()
        share = method.get("samples", 1) / METHODS.create(name).plain().get("samples", 1)
        seconds += share * pace.fit * _fineness(job) ** 0.5
        memory += min(share * 200e3 * size.pixels, 1.5e9)
        if job.step == "train":
            seconds, memory = seconds + _steps(job, method, size), memory + 2 * TORCH_BYTES
    return Cost(size.folds * seconds, memory)


def _steps(job: Job, method: Values, size: Size) -> float:
    """Return the seconds that a network's training takes."""
    faces = method["steps"] * method["batch"]
    if job.settings["method"] != "position_net":  # Crops, of one size.
        return 0.015 * faces + 0.08 * method.get("adversarial_steps", 0)
    network = method["blocks"] / 10 * (method["width"] / 48) ** 2
    return faces * size.pixels * (2e-7 + 3e-5 * network / _scale(job) ** 2)


def _upscale(job: Job) -> Cost:
    """Also for the steps that look inside a model, whose method is that of the model's job."""
    model = job.parents.get("models", job)
    assert isinstance(model, Job)
    probes, known, pace = _size(job.parents["low"]), _training(model), _pace(model)
    seconds = 1e-6 * pace.upscale * probes.total
    memory = probes.bytes + _floats(probes, METHOD_CHUNK, 3) + 8 * known.total
    if pace.searches:
        seconds *= _fineness(model) * max(known.faces / USUAL_FACES, 0.5)
        memory += min(8 * known.faces**2, 1e9) + 40 * known.faces * METHOD_CHUNK
    if (model.settings["method"], model.settings["conventions"]) == ("lmcss", "released"):
        seconds *= 30  # The barrier method solves a dense system for each patch.
    if job.step in ("calibrate", "analyse"):
        seconds, memory = 3 * seconds + 1e-6 * probes.total, memory + 8 * probes.total + 500e6
    if job.step == "upscale_aligned":
        seconds += probes.faces * (5e-8 * known.total + pace.fit)
        memory += _floats(known, known.faces, 1)
    return Cost(seconds, memory + (pace.fit > 0) * 400e6 + (model.step == "train") * TORCH_BYTES)


def _enrol(job: Job) -> Cost:
    gallery, examples = _size(job.parents["gallery"]), _size(job.parents.get("examples"))
    seconds, memory = _describing(job, gallery)
    learning = _describing(job, examples).seconds
    return Cost(seconds + 3 * learning, memory + 200 * examples.total)


def _match(job: Job) -> Cost:
    probes, gallery = _size(job.parents["faces"]), _size(job.parents["enrolled"])
    seconds, memory = _describing(job, probes)
    pairs = probes.faces * gallery.faces
    return Cost(seconds + 5e-7 * pairs, memory + 50 * pairs + 10 * gallery.total)


def _describing(job: Job, size: Size) -> Cost:
    name = job.settings["recogniser"]
    seconds = RECOGNISERS.get(name, OTHER_RECOGNISER) * max(size.pixels / USUAL_PIXELS, 1)
    network = 0 if name in ("lbp", "cosine") else 500e6
    return Cost(seconds * size.faces, 2 * size.bytes + _floats(size, METHOD_CHUNK, 2) + network)


def _report(job: Job) -> Cost:
    """It holds the scores of all its runs, and the faces of a few."""
    sets = [_size(parent) for parent in job.builds_on()]
    scores, largest = sum(size.faces for size in sets), max((s.bytes for s in sets), default=0)
    return Cost(1 + 0.03 * len(sets) + 3e-5 * scores, 500 * scores + 10 * largest)


ESTIMATES: dict[str, Callable[[Job], Cost]] = {
    "register": _register,
    **dict.fromkeys(["degrade", "locate", "collect", "score"], _filter),
    **dict.fromkeys(["fit", "train"], _fit),
    **dict.fromkeys(["upscale", "upscale_aligned", "analyse", "encode", "calibrate"], _upscale),
    "enrol": _enrol,
    **dict.fromkeys(["recognise", "trace_roc"], _match),
}


def _size(job: Job | list[Job] | None) -> Size:
    """Return the size of the faces that a job's result is about."""
    if not isinstance(job, Job):
        return Size()
    parts = ("low", "faces", "photographs", "gallery")
    return job.size or _size(next(filter(None, map(job.parents.get, parts)), None))


def _training(job: Job) -> Size:
    """Return the size of one fold's training faces."""
    train, more = _size(job.parents.get("train")), _size(job.parents.get("more"))
    faces = job.settings.get("train_faces") or (train.faces + more.faces) // train.folds
    return train._replace(faces=faces)


def _floats(size: Size, most: int, copies: int) -> float:
    """Return the bytes of copies of at most so many faces, and of their luma, as floats."""
    return 8 * copies * min(size.faces, most) * size.pixels * (size.planes + 1)


def _pace(job: Job) -> Pace:
    return PACES.get(job.settings["method"], OWN_METHOD)


def _scale(job: Job) -> float:
    return job.settings["degradation"]["scale"]


def _fineness(job: Job) -> float:
    """A lower scale has more patches to search for."""
    return max(USUAL_SCALE / _scale(job), 1) ** 2
