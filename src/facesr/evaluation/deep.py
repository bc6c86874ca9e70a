"""Deep descriptors. VGG-Face, which the LM-CSS paper used, can be run as an ONNX model."""

from abc import abstractmethod
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from facesr.arrays import Array, Arrays, Shape, as_rows, in_chunks
from facesr.errors import InputError, how_to_install
from facesr.evaluation import resnet
from facesr.evaluation.cosine import cosine_distances
from facesr.evaluation.recogniser import Recogniser
from facesr.imaging.detector import dlib_weights
from facesr.imaging.registration import TEMPLATE_ANCHORS, TEMPLATE_SHAPE
from facesr.imaging.resize import cubic_matrix, resample
from facesr.settings import Several

BATCH = 8
Network = Callable[[Array], Array]
Gap = Annotated[float, Field(gt=0, le=1, description="as a share of the network input's width")]
Height = Annotated[float, Field(ge=0, le=1, description="as a share of its height, from the top")]


class DeepRecogniser(Recogniser):
    """A network sees more of the head than a registered face shows, and the rest is left black."""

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
        network, shape = self.network()
        return np.vstack([network(self.inputs(batch, shape)) for batch in in_chunks(faces, BATCH)])

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)

    def inputs(self, faces: Array, shape: Shape) -> Array:
        """Return RGB faces of `shape`, with the eyes and mouth where the network wants them."""
        (left, eyes), (right, _), (_, mouth) = (TEMPLATE_ANCHORS + 0.5) / TEMPLATE_SHAPE[::-1]
        down = (self.eye_height, self.mouth_height), (eyes, mouth)
        across = (0.5 - self.eye_gap / 2, 0.5 + self.eye_gap / 2), (left, right)
        matrices = []
        for (theirs, ours), old, new in zip((down, across), faces.shape[1:], shape, strict=False):
            shares = np.polyval(np.polyfit(theirs, ours, 1), (np.arange(new) + 0.5) / new)
            matrices.append(cubic_matrix(old, shares * old - 0.5, edge="zero"))
        inputs = resample(faces, matrices[0], matrices[1]).clip(0, 255).astype(np.float32)
        return inputs if inputs.ndim == 4 else np.repeat(inputs[..., None], 3, axis=3)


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
    mean: Several[float] = Field([127.5], description="subtracted; one, or one for each channel")
    divisor: float = Field(127.5, gt=0, description="of the values, after the mean is subtracted")
    channels: Literal["rgb", "bgr"] = "rgb"
    eye_gap: Gap = 0.315
    eye_height: Height = 0.465
    mouth_height: Height = 0.829

    def check(self) -> None:
        if len(self.mean) not in (1, 3):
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

        def describe(inputs: Array) -> Array:
            ordered = inputs if self.channels == "rgb" else inputs[..., ::-1]
            values = ((ordered - self.mean) / self.divisor).astype(np.float32)
            values = values.transpose(0, 3, 1, 2) if planar else values
            batches = values[:, None] if sizes[0] == 1 else [values]
            return np.vstack([as_rows(session.run(None, {first.name: b})[0]) for b in batches])

        return describe, (shape[0], shape[1])

    def _session(self) -> Any:
        if not find_spec("onnxruntime"):
            raise InputError(f"this needs onnxruntime: {how_to_install('onnx')}")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            return onnxruntime.InferenceSession(self.model, options, ["CPUExecutionProvider"])
        except Exception as error:  # Its exceptions share no narrower base.
            raise InputError(f"{self.model}: cannot be loaded as an ONNX model ({error})") from None
