"""Checks each operator, and writes it as a layer of `rankwise::nn::int8`."""

import math
from dataclasses import dataclass, field

import numpy as np
import tflite

from reader import name_of, require

ACTIVATIONS = {"NONE": "", "RELU": ".with_relu()", "RELU6": ".with_clamp(0.0, 6.0)", "RELU_N1_TO_1": ".with_clamp(-1.0, 1.0)"}
# The library scales a sum by a 32-bit fixed-point number.
LARGEST_FACTOR = 2**31 - 1


@dataclass
class Layer:
    """A Rust type and an expression of it. It takes `operands`, each viewed with a shape, and gives `shape`."""

    type: str
    value: str
    operands: list
    shape: tuple
    files: dict = field(default_factory=dict)


def literal(number):
    return np.format_float_scientific(np.float32(number), trim="-")


def scale(tensor):
    require(len(tensor.scales) == 1 and tensor.scales[0] > 0, f"tensor {tensor.index} needs one scale above 0")
    return float(tensor.scales[0])


def quantization(tensor):
    return f"Quantization::new({literal(scale(tensor))}, {tensor.zero_points[0]})"


def activation(operator):
    name = name_of(tflite.ActivationFunctionType, operator.options["FusedActivationFunction"])
    require(name in ACTIVATIONS, f"the activation {name} is not supported")
    return ACTIVATIONS[name]


def sizes(height, width):
    """A pair of sizes, as a type and as a value."""
    kind = f"Const<{height}>" if height == width else f"(Const<{height}>, Const<{width}>)"
    return kind, kind.replace("<", "::<")


def window(operator, size, channels, groups=1):
    """The window's type and value, and the shape of the result."""
    options, image = operator.options, operator.inputs[0].shape
    require(len(image) == 4, f"its input has the shape {list(image)}, and needs four axes")
    padding = name_of(tflite.Padding, options["Padding"]).capitalize()
    stride = options["StrideH"], options["StrideW"]
    dilation = options.get("DilationHFactor", 1), options.get("DilationWFactor", 1)
    require(padding in ("Same", "Valid") and min(*size, *stride, *dilation) > 0, "its window is damaged")
    reach = [1 if padding == "Same" else (taps - 1) * gap + 1 for taps, gap in zip(size, dilation)]
    extents = [(extent - span) // step + 1 for extent, span, step in zip(image[1:3], reach, stride)]
    kinds, value = [], padding
    for method, pair in [("stride", stride), ("dilation", dilation), ("groups", (groups, groups))]:
        kinds.append("Unit" if pair == (1, 1) else sizes(*pair)[0])
        value += "" if pair == (1, 1) else f".{method}({sizes(*pair)[1]})"
    while kinds and kinds[-1] == "Unit":
        kinds.pop()
    kind = f"Window<{', '.join([padding, *kinds])}>" if kinds else padding
    return kind, value, (image[0], *extents, channels)


def constant_weights(operator, rank):
    weights = operator.inputs[1]
    require(all(tensor.values is not None for tensor in operator.inputs[1:]), "its weights are not constants")
    require(len(weights.shape) == rank, f"its weights have the shape {list(weights.shape)}, and need {rank} axes")
    require(not weights.zero_points.any(), "its weights have a zero point that is not 0")
    return weights.values


def weighted(operator, name, parameters, kernel, filter_axis, window=None):
    """The type, the value and the files of a layer that has weights."""
    source, weights, *bias = operator.inputs
    count, prefix = weights.shape[filter_axis], f"layer{operator.index}"
    is_shared = len(weights.scales) == 1
    # Some converters leave the axis of a depthwise kernel's scales at 0, which has one position.
    has_axis = weights.quantized_axis == filter_axis or weights.shape[0] == 1
    require(is_shared or len(weights.scales) == count and has_axis, "its weights need one scale, or one for each filter")
    require(scale(source) * float(weights.scales.max()) / scale(operator.output) < LARGEST_FACTOR, "its output's scale is too small")
    require(not bias or bias[0].size == count, f"its bias does not have {count} elements")
    files = {}

    def stored(part, array):
        files[f"{prefix}_{part}.npy"] = np.ascontiguousarray(array)
        return f'include_npy!("{prefix}_{part}.npy")'

    arguments = [
        stored("weights", kernel),
        literal(weights.scales[0]) if is_shared else stored("scales", weights.scales),
        stored("bias", bias[0].values.ravel()) if bias else "Tensor1::ZERO",
        *([window] if window else []),
        f"{quantization(source)}, {quantization(operator.output)}",
    ]
    lines = "".join(f"    {argument},\n" for argument in arguments)
    value = f"{name}::{'per_tensor' if is_shared else 'per_channel'}(\n{lines}){activation(operator)}"
    return f"{name}<{', '.join(map(str, parameters))}>", value, files


def convolution(operator):
    kernel, source = constant_weights(operator, 4), operator.inputs[0]
    channels, is_depthwise = (source.shape or (0,))[-1], operator.name == "DEPTHWISE_CONV_2D"
    require(not is_depthwise or kernel.shape[0] == 1, "its kernel needs a first extent of 1")
    filters = kernel.transpose(3, 1, 2, 0) if is_depthwise else kernel
    outputs, height, width, inputs = filters.shape
    groups = channels // inputs
    require(groups > 0 and groups * inputs == channels and outputs % groups == 0, f"its kernel does not suit {channels} channels")
    if is_depthwise and outputs == channels:
        kind, value, shape = window(operator, (height, width), outputs)
        name, parameters, filters = "DepthwiseConv2d", [height, width, channels, kind], kernel[0]
    else:
        kind, value, shape = window(operator, (height, width), outputs, groups)
        name, parameters = "Conv2d", [*filters.shape, kind]
    kind, value, files = weighted(operator, name, parameters, filters, 3 if is_depthwise else 0, value)
    return Layer(kind, value, [(source, source.shape)], shape, files)


def fully_connected(operator):
    weights, source = constant_weights(operator, 2), operator.inputs[0]
    (outputs, inputs), scales = weights.shape, len(operator.inputs[1].scales)
    require(operator.options["WeightsFormat"] == 0, "its weights are shuffled")
    require(source.size % inputs == 0, f"its input of shape {list(source.shape)} is not rows of {inputs}")
    leading = operator.output.shape[:-1]
    leading = leading if math.prod(leading) * inputs == source.size else (source.size // inputs,)
    kind, value, files = weighted(operator, "Linear", [inputs, outputs] + [scales] * (scales > 1), weights, 0)
    return Layer(kind, value, [(source, (*leading, inputs))], (*leading, outputs), files)


def pooling(operator):
    source, size = operator.inputs[0], (operator.options["FilterHeight"], operator.options["FilterWidth"])
    kind, value, shape = window(operator, size, (source.shape or (0,))[-1])
    name = "MaxPool2d" if operator.name == "MAX_POOL_2D" else "AvgPool2d"
    value = f"{name}::new({sizes(*size)[1]}, {value}, {quantization(operator.output)}){activation(operator)}"
    return Layer(f"{name}<{sizes(*size)[0]}, {kind}>", value, [(source, source.shape)], shape)


def addition(operator):
    left, right = operator.inputs
    pairs = zip(left.shape[::-1], right.shape[::-1])
    require(all(a == b or 1 in (a, b) for a, b in pairs), f"the shapes {list(left.shape)} and {list(right.shape)} do not broadcast")
    require(max(scale(left), scale(right)) / scale(operator.output) < 2**22, "its output's scale is too small")
    arguments = ", ".join(map(quantization, [left, right, operator.output]))
    operands = [(left, left.shape), (right, right.shape)]
    return Layer("Addition", f"Addition::new({arguments}){activation(operator)}", operands, np.broadcast_shapes(left.shape, right.shape))


def softmax(operator):
    source, beta = operator.inputs[0], operator.options["Beta"]
    has_output = (scale(operator.output), operator.output.zero_points[0]) == (1 / 256, -128)
    require(has_output, "its output needs the scale 1/256 and the zero point -128")
    require(math.isfinite(beta) and beta * scale(source) > 2**-26, "its input's scale times beta is too small")
    value = f"new({quantization(source)})" if beta == 1 else f"with_beta({quantization(source)}, {literal(beta)})"
    return Layer("Softmax", f"Softmax::{value}", [(source, source.shape)], source.shape)


TRANSLATIONS = {
    "ADD": addition,
    "AVERAGE_POOL_2D": pooling,
    "CONV_2D": convolution,
    "DEPTHWISE_CONV_2D": convolution,
    "FULLY_CONNECTED": fully_connected,
    "MAX_POOL_2D": pooling,
    "SOFTMAX": softmax,
}
