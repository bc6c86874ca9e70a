"""Reading from an ONNX graph which values it takes, by what it does before its first layer."""

from pathlib import Path
from typing import Any

import numpy as np

from facesr.errors import InputError

# As (mean, divisor). The first is ArcFace's, for a graph that starts with its first layer.
CENTRED, LEVELS, SHARES = (127.5, 127.5), (0.0, 1.0), (0.0, 255.0)
ARITHMETIC = {"Add", "Sub", "Mul", "Div", "BatchNormalization"}
# These leave the values as they are, or nearly so.
NEUTRAL = {"Identity", "Cast", "Transpose", "Reshape", "Gather", "Pad", "Resize", "Dropout"}
NEUTRAL |= {"QuantizeLinear", "DequantizeLinear"}


def input_scaling(model: Path, name: str) -> tuple[float, float]:
    """Return the mean and divisor that turn levels from 0 to 255 into the input called `name`.

    InsightFace's MXNet exports and OpenCV's SFace subtract 127.5 and divide by 128 themselves, and
    others do so on a scale from 0 to 1. Either shows in the value that the graph turns into zero.
    """
    import onnx

    advice = "set its mean and divisor, such as 0 and 1 for values from 0 to 255"
    try:
        gain, offset = _first_arithmetic(onnx.load(model, load_external_data=False).graph, name)
    except Exception as error:  # Such as a constant that is computed, or another format.
        raise InputError(f"{model}: which values it takes is unclear; {advice}") from error
    zero = -offset / gain
    if zero > 16 or (abs(gain) < 1 / 16 and zero >= 0):
        return LEVELS
    return SHARES if 0.25 < zero < 0.75 else CENTRED


def _first_arithmetic(graph: Any, name: str) -> tuple[float, float]:
    """Return the gain and offset that the graph gives its input, as means over the channels."""
    from onnx.numpy_helper import to_array

    constants = {tensor.name: tensor for tensor in graph.initializer}
    constants |= {n.output[0]: n.attribute[0].t for n in graph.node if n.op_type == "Constant"}
    gain, offset = 1.0, 0.0
    for node in graph.node:  # They are in the order in which they run.
        if name not in node.input or node.op_type == "Shape":
            continue
        if node.op_type in ARITHMETIC:
            operands = (constants[other] for other in node.input if other != name)
            times, plus = _as_linear(node.op_type, *(np.mean(to_array(each)) for each in operands))
            gain, offset = gain * times, offset * times + plus
        elif node.op_type not in NEUTRAL:
            break
        name = node.output[0]
    return gain, offset


def _as_linear(operation: str, value: float, *rest: float) -> tuple[float, float]:
    if operation == "BatchNormalization":  # Its scale and bias are learnt, and tell nothing.
        _, mean, variance = rest
        return variance**-0.5, -mean * variance**-0.5
    if operation in ("Add", "Sub"):
        return 1, value if operation == "Add" else -value
    return value if operation == "Mul" else 1 / value, 0
