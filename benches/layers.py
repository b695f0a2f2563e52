"""Times single layers of rankwise beside onnxruntime's, and prints a Markdown table.

    cargo build --release --manifest-path benches/Cargo.toml --features layers --bin layers
    python benches/layers.py benches/target/release/layers [THREADS [FILTER]]

It needs numpy, onnx and onnxruntime. Each layer has a bias and a ReLU. onnxruntime's time comes from its
profiler, and leaves out the nodes that only change the layout, since a network would not repeat those.
"""

import json
import subprocess
import sys
import tempfile
import time

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

ROUNDS, MILLISECONDS = 3, 15

# Rows, inputs and outputs.
LINEAR = [(16, 384, 384), (16, 384, 1536), (128, 384, 1536), (128, 1536, 384), (1, 512, 1000)]
# The image's side, the inputs, the outputs, the kernel's side, the stride and the groups.
CONV = [
    (224, 3, 64, 7, 2, 1),
    (56, 64, 64, 3, 1, 1),
    (28, 128, 128, 3, 1, 1),
    (14, 256, 256, 3, 1, 1),
    (7, 512, 512, 3, 1, 1),
    (56, 64, 128, 3, 2, 1),
    (14, 256, 512, 3, 2, 1),
    (56, 64, 128, 1, 2, 1),
    (224, 3, 32, 3, 2, 1),
    (56, 144, 24, 1, 1, 1),
    (14, 512, 512, 1, 1, 1),
    (112, 32, 32, 3, 1, 32),
    (112, 64, 64, 3, 2, 64),
    (56, 128, 128, 3, 1, 128),
    (14, 512, 512, 3, 1, 512),
    (7, 1024, 1024, 3, 1, 1024),
    (28, 240, 240, 5, 1, 240),
]


def values(shape, seed):
    indices = np.arange(np.prod(shape), dtype=np.int64) + seed
    return (indices * 7919 % 1009 / 1009 - 0.5).astype(np.float32).reshape(shape)


def linear(rows, inputs, outputs):
    node = helper.make_node("Gemm", ["x", "weight", "bias"], ["sum"], transB=1)
    return f"`Linear` {rows}×{inputs} to {outputs}", node, values((rows, inputs), 1), values((outputs, inputs), 2)


def conv(side, inputs, outputs, size, stride, groups):
    node = helper.make_node("Conv", ["x", "weight", "bias"], ["sum"], pads=[size // 2] * 4, strides=[stride] * 2, group=groups)
    x, weight = values((1, side, side, inputs), 1), values((outputs, size, size, inputs // groups), 2)
    name = f"{'depthwise ' * (groups > 1)}{size}×{size}{', stride 2' * (stride == 2)}, {side}²×{inputs} to {outputs}"
    return name, node, x.transpose(0, 3, 1, 2).copy(), weight.transpose(0, 3, 1, 2).copy()


def peer(node, x, weight, threads):
    """onnxruntime's least microseconds, and the weighted sum of its result."""
    graph = helper.make_graph(
        [node, helper.make_node("Relu", ["sum"], ["y"])],
        "layer",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, x.shape)],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(weight, "weight"), numpy_helper.from_array(values(len(weight), 3), "bias")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        end = time.perf_counter() + MILLISECONDS / 1000
        while True:
            (y,) = session.run(None, {"x": x})
            if time.perf_counter() > end:
                break
        with open(session.end_profiling()) as profile:
            events = json.load(profile)
    least = {}
    for event in events:
        if event["cat"] == "Node" and not event["args"]["op_name"].startswith("Reorder"):
            least[event["name"]] = min(event["dur"], least.get(event["name"], float("inf")))
    y = np.moveaxis(y, 1, -1)
    return sum(least.values()), np.sum(y * (values(y.shape, 4) + 0.5), dtype=np.float64)


def main(binary, threads="1", wanted=""):
    ours = subprocess.Popen([binary], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    print("| Layer | onnxruntime, µs | Prepared, µs | Ratio | `matmul` or `conv2d`, µs |\n|---|--:|--:|--:|--:|")
    for make, sizes in [(linear, sizes) for sizes in LINEAR] + [(conv, sizes) for sizes in CONV]:
        name, *layer = make(*sizes)
        if wanted not in name:
            continue
        rounds = []
        for _ in range(ROUNDS):
            theirs, expected = peer(*layer, int(threads))
            print(threads, MILLISECONDS, make.__name__, *sizes, file=ours.stdin, flush=True)
            prepared, method, actual = map(float, ours.stdout.readline().split())
            assert abs(actual - expected) <= 1e-4 * abs(expected), f"{name}: {actual} is not {expected}"
            rounds.append((theirs, prepared, method))
        theirs, prepared, method = np.min(rounds, axis=0)
        print(f"| {name} | {theirs:.0f} | {prepared:.0f} | {prepared / theirs:.2f} | {method:.0f} |", flush=True)
    ours.communicate()


if __name__ == "__main__":
    main(*sys.argv[1:])
