"""Checks the MiniLM and ResNet examples against onnxruntime. With --time, it also times both on one thread.

    examples/download.sh
    cargo build --release --features nn,npy,safetensors --example onnxruntime
    python3 examples/onnxruntime/compare.py target/release/examples/onnxruntime models --time

It needs numpy, onnx, onnxruntime, safetensors and huggingface_hub.
"""

import argparse
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

# The largest error, as a part of the largest output.
TOLERANCE = 2e-5
ROUNDS, RUNS = 10, 5
TOKENS = [1, 16, 37, 128, 512]
IMAGES = [(224, 224), (97, 161), (1, 3)]


def session(model):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


def minilm_peer():
    bert = session(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))

    def embed(ids):
        ids = ids[None]
        (tokens,) = bert.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids})
        mean = tokens[0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return embed


def resnet_peer(path):
    """Builds the graph from the weights, since no ONNX file of them is published."""
    weights, nodes = load_file(path), []

    def node(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def conv(x, layer, norm, stride):
        padding = weights[f"{layer}.weight"].shape[-1] // 2
        x = node("Conv", x, f"{layer}.weight", strides=[stride] * 2, pads=[padding] * 4)
        return node("BatchNormalization", x, *(f"{norm}.{name}" for name in ["weight", "bias", "running_mean", "running_var"]))

    x = node("Relu", conv("image", "conv1", "bn1", 2))
    x = node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{stage}.{index}" for stage in [1, 2, 3, 4] for index in [0, 1]):
        halves = f"{block}.downsample.0.weight" in weights
        y = node("Relu", conv(x, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1))
        y = conv(y, f"{block}.conv2", f"{block}.bn2", 1)
        if halves:
            x = conv(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = node("Relu", node("Add", y, x))
    logits = node("Gemm", node("Flatten", node("GlobalAveragePool", x)), "fc.weight", "fc.bias", transB=1)

    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, "height", "width"])],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, 1000])],
        [numpy_helper.from_array(value, name) for name, value in weights.items() if value.dtype == np.float32],
    )
    resnet = session(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString())
    return lambda image: resnet.run(None, {"image": image[None]})[0][0]


def compare(binary, folder, file, timed):
    """Prints a table, and tells whether every result agrees."""
    random = np.random.default_rng(1)
    embed, logits = minilm_peer(), resnet_peer(folder / "resnet/model.safetensors")
    cases = [(f"MiniLM, {count} tokens", "minilm", embed, random.integers(30522, size=count)) for count in TOKENS]
    for height, width in IMAGES:
        cases.append((f"ResNet-18, {height}×{width}", "resnet", logits, random.standard_normal((3, height, width), np.float32)))

    print("| Input | Error |" + " onnxruntime, ms | rankwise, ms | Ratio |" * timed + "\n|---|--:|" + "--:|--:|--:|" * timed)
    agrees = True
    with subprocess.Popen([binary, folder, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runner:

        def our_seconds(network, x, runs):
            np.save(file, x)
            print(network, runs, file=runner.stdin, flush=True)
            return float(runner.stdout.readline())

        for name, network, peer, x in cases:
            our_seconds(network, x, 0)
            expected = peer(x)
            error = np.abs(np.load(file) - expected).max() / np.abs(expected).max()
            agrees &= error <= TOLERANCE
            row = f"| {name} | {error:.0e} |"
            if timed:
                rounds = [(min(timeit.repeat(lambda: peer(x), number=1, repeat=RUNS)), our_seconds(network, x, RUNS)) for _ in range(ROUNDS)]
                theirs, ours = 1000 * np.min(rounds, axis=0)
                row += f" {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |"
            print(row, flush=True)
    return agrees


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="the built example")
    parser.add_argument("folder", type=Path, help="where download.sh put the weights")
    parser.add_argument("--time", action="store_true", help="time each input too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not compare(arguments.binary, arguments.folder, Path(scratch, "tensor.npy"), arguments.time):
            sys.exit(f"A result differs from onnxruntime's by more than {TOLERANCE}.")
