"""The smallest network that the recogniser `onnx` takes."""


def flattening_model(path, shape, pooled=1):
    """Write an ONNX model whose descriptor is its input, averaged over `pooled` squares."""
    from onnx import TensorProto, helper

    ends = [
        helper.make_tensor_value_info(n, TensorProto.FLOAT, s)
        for n, s in (("x", shape), ("y", None))
    ]
    square = {"kernel_shape": [pooled] * 2, "strides": [pooled] * 2}
    first = ("AveragePool", square) if pooled > 1 else ("Identity", {})
    nodes = [
        helper.make_node(first[0], ["x"], ["p"], **first[1]),
        helper.make_node("Flatten", ["p"], ["y"]),
    ]
    graph = helper.make_graph(nodes, "flat", ends[:1], ends[1:])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    path.write_bytes(model.SerializeToString())
    return path
