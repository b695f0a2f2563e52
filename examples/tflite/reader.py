"""Reads a .tflite file into plain values, and refuses what is not an int8 network."""

import math
from dataclasses import dataclass

import numpy as np
import tflite

WINDOW = ["Padding", "StrideH", "StrideW", "FusedActivationFunction"]
DILATED = WINDOW + ["DilationHFactor", "DilationWFactor"]
POOLED = WINDOW + ["FilterHeight", "FilterWidth"]
# For each operator: how many inputs it may have, the table of its options, and the options that matter.
OPERATORS = {
    "ADD": ([2], tflite.AddOptions, ["FusedActivationFunction"]),
    "AVERAGE_POOL_2D": ([1], tflite.Pool2DOptions, POOLED),
    "CONV_2D": ([2, 3], tflite.Conv2DOptions, DILATED),
    "DEPTHWISE_CONV_2D": ([2, 3], tflite.DepthwiseConv2DOptions, DILATED),
    "FULLY_CONNECTED": ([2, 3], tflite.FullyConnectedOptions, ["FusedActivationFunction", "WeightsFormat"]),
    "MAX_POOL_2D": ([1], tflite.Pool2DOptions, POOLED),
    "RESHAPE": ([1, 2], None, []),
    "SOFTMAX": ([1], tflite.SoftmaxOptions, ["Beta"]),
}
ELEMENTS = {tflite.TensorType.INT8: np.dtype("i1"), tflite.TensorType.INT32: np.dtype("<i4")}


class Refusal(Exception):
    """The model cannot be imported, for this reason."""


def require(condition, reason):
    if not condition:
        raise Refusal(reason)


@dataclass(eq=False)
class Tensor:
    index: int
    shape: tuple
    scales: np.ndarray
    zero_points: np.ndarray
    quantized_axis: int
    values: "np.ndarray | None"

    @property
    def size(self):
        return math.prod(self.shape)


@dataclass
class Operator:
    index: int
    name: str
    inputs: list
    output: Tensor
    options: dict


@dataclass
class Network:
    input: Tensor
    output: Tensor
    operators: list


def name_of(enumeration, value):
    """The names are the schema's own, so no text of the model reaches a message or the code."""
    return next((name for name, known in vars(enumeration).items() if known == value and name.isupper()), f"number {value}")


def read(data):
    require(data[4:8] == b"TFL3", "it is not a TensorFlow Lite model: the mark TFL3 is missing")
    try:
        return Reader(data).network()
    except Refusal:
        raise
    except Exception as error:
        # A flatbuffer is not verified, so a bad offset fails wherever it is followed.
        raise Refusal(f"the file is damaged or cut short ({error})") from error


class Reader:
    def __init__(self, data):
        self.data, self.model, self.tensors = data, tflite.Model.GetRootAs(data), {}
        require(self.model.Version() == 3, f"its schema has version {self.model.Version()}, and only 3 is known")
        require(self.model.SubgraphsLength() > 0, "it has no graph")
        self.graph = self.model.Subgraphs(0)

    def network(self):
        graph = self.graph
        counts = graph.InputsLength(), graph.OutputsLength()
        require(counts == (1, 1), "it has {} inputs and {} outputs, and only one of each is supported".format(*counts))
        ends = self.tensor(graph.Inputs(0)), self.tensor(graph.Outputs(0))
        names = [self.operator_name(graph.Operators(index)) for index in range(graph.OperatorsLength())]
        unknown = ", ".join(sorted(set(names) - set(OPERATORS)))
        require(not unknown, f"it uses {unknown}, and the supported operators are {', '.join(OPERATORS)}")
        return Network(*ends, [self.operator(index, name) for index, name in enumerate(names)])

    def operator_name(self, operator):
        require(operator.OpcodeIndex() < self.model.OperatorCodesLength(), "it is damaged: an operator has no code")
        return name_of(tflite.BuiltinOperator, self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())

    def operator(self, index, name):
        operator, (counts, table, fields) = self.graph.Operators(index), OPERATORS[name]
        # An input of -1 is one that was left out.
        indices = [at for at in map(operator.Inputs, range(operator.InputsLength())) if at != -1]
        has_operands = len(indices) in counts and operator.OutputsLength() == 1
        require(has_operands, f"it is damaged: operator {index} ({name}) has the wrong number of tensors")
        options, stored = dict.fromkeys(fields, 0), operator.BuiltinOptions()
        if table and stored:
            is_its_own = operator.BuiltinOptionsType() == getattr(tflite.BuiltinOptions, table.__name__)
            require(is_its_own, f"it is damaged: operator {index} ({name}) has another's options")
            table = table()
            table.Init(stored.Bytes, stored.Pos)
            options = {field: getattr(table, field)() for field in fields}
        # The new shape of a reshape is also its output's.
        indices = indices[:1] if name == "RESHAPE" else indices
        inputs = [self.tensor(at, is_bias=place == 2) for place, at in enumerate(indices)]
        return Operator(index, name, inputs, self.tensor(operator.Outputs(0)), options)

    def tensor(self, index, is_bias=False):
        require(0 <= index < self.graph.TensorsLength(), f"it is damaged: there is no tensor {index}")
        tensor, wanted = self.graph.Tensors(index), tflite.TensorType.INT32 if is_bias else tflite.TensorType.INT8
        found, needed = (name_of(tflite.TensorType, kind).lower() for kind in (tensor.Type(), wanted))
        advice = "quantise the whole model to int8, with its input and its output"
        require(found == needed, f"tensor {index} has {found} elements, and not {needed}: {advice}")
        require(not tensor.Sparsity(), f"tensor {index} is sparse")
        if index not in self.tensors:
            shape = tuple(map(tensor.Shape, range(tensor.ShapeLength())))
            is_sound = len(shape) <= 8 and all(extent > 0 for extent in shape) and math.prod(shape) < 2**31
            require(is_sound, f"tensor {index} has the shape {list(shape[:9])}, which is empty, too large or damaged")
            scales = (None, None, 0) if is_bias else self.quantization(index, tensor.Quantization())
            self.tensors[index] = Tensor(index, shape, *scales, self.values(index, tensor, shape))
        return self.tensors[index]

    @staticmethod
    def quantization(index, stored):
        require(stored and stored.ScaleLength() and stored.ZeroPointLength(), f"tensor {index} has no scale")
        scales, zero_points = stored.ScaleAsNumpy(), stored.ZeroPointAsNumpy()
        require(np.all(np.isfinite(scales) & (scales >= 0)), f"tensor {index} has a scale that is negative or not finite")
        require(np.all((zero_points >= -128) & (zero_points < 128)), f"tensor {index} has a zero point outside int8")
        return scales, zero_points, stored.QuantizedDimension()

    def values(self, index, tensor, shape):
        require(tensor.Buffer() < self.model.BuffersLength(), f"it is damaged: tensor {index} has no buffer")
        buffer, element = self.model.Buffers(tensor.Buffer()), ELEMENTS[tensor.Type()]
        if buffer.DataLength():
            data = buffer.DataAsNumpy().tobytes()
        elif buffer.Offset() > 1:
            data = self.data[buffer.Offset() : buffer.Offset() + buffer.Size()]
        else:
            return None
        needed = math.prod(shape) * element.itemsize
        require(len(data) == needed, f"it is damaged: tensor {index} needs {needed} bytes, and has {len(data)}")
        return np.frombuffer(data, element).reshape(shape)
