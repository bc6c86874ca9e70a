"""Planning the jobs that fit one variant of a method, and upscale the probes with it."""

from functools import partial

from facesr.errors import InputError, about
from facesr.methods import CONVENTIONS
from facesr.pipeline.configuration.conditions import Condition
from facesr.pipeline.configuration.variants import Variant
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.roles import RolePlanner, tag
from facesr.provenance.files import settings_stamp


def plan_upscaling(roles: RolePlanner, variant: Variant, condition: Condition) -> tuple[Job, str]:
    """Return the job that makes the large faces, and a note on any safeguards that it takes."""
    method, capture, conventions = variant.method, condition.training, roles.design.conventions
    shape = roles.shape(roles.tested, capture.scale)
    task = CONVENTIONS.create(conventions, degradation=capture.degradation, shape=shape)
    more, note = variant.extra.get("extra_train", False), ""
    with about(f"method {variant.name}"):
        method.check_task(task)
        # A set with no training faces gets its own message below.
        if method.learns() and (count := variant.train_faces or roles.training_count(more)):
            method.check_training(count, task)
            note = method.safeguard_note(count, task)

    # Settings that only upscaling reads are left at their defaults, so that a sweep shares a model.
    optional = {k for k in method.upscale_only if not type(method).model_fields[k].is_required()}
    fitted = method.model_dump(mode="json", exclude=optional, exclude_defaults=True)
    fit_stamp = settings_stamp(method.model_dump(mode="json", exclude=optional))
    settings = {
        "method": variant.name,
        "settings": method.plain(),
        "degradation": task.degradation.plain(),
        "conventions": conventions,
    }
    label, uses = tag(variant.name, capture), [type(method), type(task)]
    add = partial(roles.jobs.add, uses=uses, stamp=settings_stamp(method.plain()))
    ready = None
    if method.downloads:
        named = {"method": variant.name, "settings": fitted}
        ready = roles.jobs.add("get_weights", variant.name, named, uses=uses[:1])
    low, fewer = roles.probes(condition.probes), {"train_faces": variant.train_faces}

    if not method.learns():
        return add("upscale", label, settings, {"low": low, "ready": ready}), note
    if variant.extra.get("dictionary") == "aligned":
        if more:
            raise InputError("extra_train needs a common frame, or dictionary=unaligned")
        parents = {"train": roles.train(capture, warped=True), "low": low, "ready": ready}
        return add("upscale_aligned", label, settings | fewer, parents), note
    if roles.shape(roles.training, capture.scale) != shape:
        raise InputError(f"{roles.training.name} and {roles.tested.name} differ in their frames")
    faces = {
        "train": roles.train(capture),
        "more": roles.train(capture, role="extra_train") if more else None,
        "validation": roles.validation(capture) if method.validates else None,
        "ready": ready,
    }
    step = "train" if method.extra == "deep" else "fit"
    models = add(step, label, settings | fewer | {"settings": fitted}, faces, stamp=fit_stamp)
    return add("upscale", label, settings, {"models": models, "low": low}), note
