"""Deep descriptors. VGG-Face, which the LM-CSS paper used, can be run as an ONNX model."""

from abc import abstractmethod
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from facesr.arrays import Array, Arrays, Shape, as_rows, chunk_slices, in_chunks
from facesr.errors import InputError, how_to_install
from facesr.evaluation import resnet
from facesr.evaluation.cosine import cosine_distances
from facesr.evaluation.onnx_scaling import input_scaling
from facesr.evaluation.recogniser import Recogniser
from facesr.imaging.detector import dlib_weights
from facesr.imaging.registration import TEMPLATE_ANCHORS, TEMPLATE_SHAPE, warp
from facesr.imaging.resize import cubic_matrix, resample
from facesr.settings import Several
from facesr.storage import user_path

BATCH = 8
Network = Callable[[Array], Array]
Gap = Annotated[float, Field(gt=0, le=1, description="as a share of the network input's width")]
Height = Annotated[float, Field(ge=0, le=1, description="as a share of its height, from the top")]


class DeepRecogniser(Recogniser):
    """A network that wants the eyes and mouth at fixed places in its input.

    A subclass gives those places, and the `network`. Where the network would see more of the head
    than the face's frame shows, its input is black.
    """

    needs_landmarks = True

    eye_gap: Gap
    eye_height: Height
    mouth_height: Height

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if self.eye_height >= self.mouth_height:
            raise InputError("eye_height should be less than mouth_height")
        return self

    @abstractmethod
    def network(self) -> tuple[Network, Shape]:
        """Return a function from (n, H, W, 3) RGB inputs to descriptors, and its (H, W)."""

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        if faces.shape[1:3] != TEMPLATE_SHAPE:
            raise InputError("faces that are not on the 67x67 template need their landmarks")
        network, shape = self.network()
        return np.vstack([network(self.inputs(batch, shape)) for batch in in_chunks(faces, BATCH)])

    def describe_at(self, arrays: Arrays, faces: Array, anchors: Array, probes: bool) -> Array:
        network, shape = self.network()
        batches = chunk_slices(len(faces), BATCH)
        return np.vstack([network(self.inputs_at(faces[b], anchors[b], shape)) for b in batches])

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)

    def inputs(self, faces: Array, shape: Shape) -> Array:
        """Return faces on the template as (n, H, W, 3) inputs of `shape`."""
        (left, eyes), (right, _), (_, mouth) = (TEMPLATE_ANCHORS + 0.5) / TEMPLATE_SHAPE[::-1]
        down = (self.eye_height, self.mouth_height), (eyes, mouth)
        across = (0.5 - self.eye_gap / 2, 0.5 + self.eye_gap / 2), (left, right)
        matrices = []
        for (theirs, ours), old, new in zip((down, across), faces.shape[1:], shape, strict=False):
            shares = np.polyval(np.polyfit(theirs, ours, 1), (np.arange(new) + 0.5) / new)
            matrices.append(cubic_matrix(old, shares * old - 0.5, edge="zero"))
        return _as_rgb(resample(faces, matrices[0], matrices[1]).clip(0, 255))

    def inputs_at(self, faces: Array, anchors: Array, shape: Shape) -> Array:
        """The same for faces in any pose: turned, scaled and shifted to fit their `anchors`."""
        left, right = 0.5 - self.eye_gap / 2, 0.5 + self.eye_gap / 2
        shares = [left, self.eye_height], [right, self.eye_height], [0.5, self.mouth_height]
        wanted = np.multiply(shares, shape[::-1]) - 0.5
        pairs = zip(faces, anchors, strict=True)
        return _as_rgb(np.array([_cut(face, found, wanted, shape) for face, found in pairs]))


def _cut(face: Array, found: Array, wanted: Array, shape: Shape) -> Array:
    """Return the face under the similarity that best takes the points `found` to those `wanted`."""
    source, target = found @ [1, 1j], wanted @ [1, 1j]
    (turn, shift), *_ = np.linalg.lstsq(np.c_[source, np.ones(len(source))], target)
    steps = np.array([1, 1j, -shift]) / turn
    to_face = np.c_[steps.real, steps.imag]
    y, x = np.indices(shape)
    places = np.dstack([x, y, np.ones(shape)]) @ to_face
    cut = warp(face, to_face, shape, order=3)
    cut[((places < -0.5) | (places > np.subtract(face.shape[1::-1], 0.5))).any(axis=2)] = 0
    return cut


def _as_rgb(faces: Array) -> Array:
    return (faces if faces.ndim == 4 else np.repeat(faces[..., None], 3, axis=3)).astype(np.float32)


class DlibResNet(DeepRecogniser):
    """dlib's face ResNet (King, 2017): a stand-in for VGG-Face, whose weights are not to be had."""

    title = "dlib ResNet, standing in for VGG-Face"

    # The means over LFW's recogniser-training faces in dlib's own chips.
    eye_gap: Gap = 0.357
    eye_height: Height = 0.314
    mouth_height: Height = 0.705

    def check(self) -> None:
        self._weights()

    def network(self) -> tuple[Network, Shape]:
        return resnet.ResNet(self._weights()), resnet.CHIP

    def _weights(self) -> Path:
        return Path(dlib_weights("dlib_face_recognition_resnet_model_v1.dat"))


class OnnxModel(DeepRecogniser):
    """The user's own network, with one picture as its input. The defaults suit ArcFace models."""

    title = "ONNX model"

    model: Path
    mean: Several[float] = Field(
        [], description="subtracted; one, or one for each channel. By default, as the model needs"
    )
    divisor: float | None = Field(None, gt=0, description="of the values, less the mean; likewise")
    channels: Literal["rgb", "bgr"] = "rgb"
    eye_gap: Gap = 0.315
    eye_height: Height = 0.465
    mouth_height: Height = 0.829

    def check(self) -> None:
        if len(self.mean) not in (0, 1, 3):
            raise InputError("mean should be one number, or one for each of three channels")
        self.network()

    def network(self) -> tuple[Network, Shape]:
        session = self._session()
        first, *others = session.get_inputs()
        sizes = [size if isinstance(size, int) else 0 for size in first.shape]
        planar = sizes[1:2] == [3]
        shape = sizes[2:] if planar else sizes[1:3]
        if others or len(sizes) != 4 or 3 not in sizes[1::2] or not all(shape) or sizes[0] > 1:
            raise InputError(
                f"{self.model}: should have one input, (n, 3, H, W) or (n, H, W, 3) with a fixed H "
                f"and W and an n that is free or 1, but has {[i.shape for i in (first, *others)]}"
            )
        if first.type != "tensor(float)":
            raise InputError(f"{self.model}: its input should be float32, not {first.type}")
        mean, divisor = self.mean, self.divisor
        if not (mean and divisor):
            needed = input_scaling(user_path(self.model), first.name)
            mean, divisor = mean or [needed[0]], divisor or needed[1]

        def describe(inputs: Array) -> Array:
            ordered = inputs if self.channels == "rgb" else inputs[..., ::-1]
            values = ((ordered - mean) / divisor).astype(np.float32)
            values = values.transpose(0, 3, 1, 2) if planar else values
            batches = values[:, None] if sizes[0] == 1 else [values]
            return np.vstack([as_rows(session.run(None, {first.name: b})[0]) for b in batches])

        return describe, (shape[0], shape[1])

    def _session(self) -> Any:
        if not (find_spec("onnxruntime") and find_spec("onnx")):
            raise InputError(f"this needs onnx and onnxruntime: {how_to_install('onnx')}")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            return onnxruntime.InferenceSession(
                user_path(self.model), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Its exceptions share no narrower base.
            raise InputError(f"{self.model}: cannot be loaded as an ONNX model ({error})") from None
