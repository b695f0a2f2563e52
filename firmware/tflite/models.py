"""Builds small .tflite models: the firmware's digit classifier, and random ones that try each option.

Run alone, it rewrites ../model/digits.tflite.
"""

from pathlib import Path

import flatbuffers
import numpy as np
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema

WEIGHTS = Path(__file__).parent.parent / "model"
SAME, VALID = schema.Padding.SAME, schema.Padding.VALID


def filled(table, **fields):
    vars(table).update(fields)
    return table


class Builder:
    """A model to which operators are added in order. A tensor is its index."""

    def __init__(self, shape, scale, zero_point):
        self.graph = filled(schema.SubGraphT(), tensors=[], operators=[], inputs=[0])
        self.model = filled(schema.ModelT(), version=3, subgraphs=[self.graph], operatorCodes=[], buffers=[schema.BufferT()])
        self.tensor(shape, scale, zero_point)

    def tensor(self, shape, scales, zero_point=0, values=None, axis=0):
        scales = np.atleast_1d(np.float32(scales))
        quantization = filled(schema.QuantizationParametersT(), scale=scales, zeroPoint=[zero_point] * len(scales), quantizedDimension=axis)
        # A name that would break the Rust, if it reached it.
        tensor = filled(schema.TensorT(), shape=list(shape), type=schema.TensorType.INT8, quantization=quantization, name='*/ "\n}')
        if values is not None:
            tensor.buffer = len(self.model.buffers)
            tensor.type = schema.TensorType.INT8 if values.dtype == np.int8 else schema.TensorType.INT32
            self.model.buffers.append(filled(schema.BufferT(), data=np.frombuffer(values.tobytes(), np.uint8)))
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def shape(self, tensor):
        return self.graph.tensors[tensor].shape

    def quantization(self, tensor):
        stored = self.graph.tensors[tensor].quantization
        return float(stored.scale[0]), stored.zeroPoint[0]

    def operator(self, name, inputs, output, table=None, **options):
        code = getattr(schema.BuiltinOperator, name)
        operator = filled(schema.OperatorT(), opcodeIndex=len(self.model.operatorCodes), inputs=inputs, outputs=[output])
        self.model.operatorCodes.append(filled(schema.OperatorCodeT(), builtinCode=code, deprecatedBuiltinCode=code))
        if table:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, table)
            operator.builtinOptions = filled(getattr(schema, table + "T")(), **options)
        self.graph.operators.append(operator)
        self.graph.outputs = [output]
        return output

    def weighted(self, source, weights, scales, bias, axis=0):
        """The inputs of a convolution or a dense layer."""
        inputs = [source, self.tensor(weights.shape, scales, values=weights.astype(np.int8), axis=axis)]
        if bias is None:
            return inputs + [-1]
        return inputs + [self.tensor(bias.shape, np.multiply(scales, self.quantization(source)[0]), values=bias.astype(np.int32))]

    def bytes(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def digits():
    """The float classifier, with ranges that follow from its weights and not from any image."""
    kernels, kernel_bias, dense, dense_bias = (np.load(WEIGHTS / f"{name}.npy") for name in ["kernels", "kernel_bias", "dense", "dense_bias"])
    model = Builder([1, 8, 8, 1], 1 / 255, -128)
    scales, step = np.abs(kernels).max((1, 2)) / 127, (kernels.clip(0).sum((1, 2)) + kernel_bias).max() / 255
    inputs = model.weighted(0, (kernels / scales[:, None, None]).round()[..., None], scales, (kernel_bias * 255 / scales).round())
    relu = schema.ActivationFunctionType.RELU
    maps = model.operator("CONV_2D", inputs, model.tensor([1, 6, 6, 8], step, -128), "Conv2DOptions", padding=VALID, strideH=1, strideW=1, fusedActivationFunction=relu)
    pooled = model.operator("MAX_POOL_2D", [maps], model.tensor([1, 3, 3, 8], step, -128), "Pool2DOptions", padding=VALID, strideH=2, strideW=2, filterHeight=2, filterWidth=2)
    dense, scale = dense.reshape(10, 8, 9).transpose(0, 2, 1).reshape(10, 72), np.abs(dense).max() / 127
    inputs = model.weighted(pooled, (dense / scale).round(), scale, (dense_bias / step / scale).round())
    scores = model.operator("FULLY_CONNECTED", inputs, model.tensor([1, 10], 0.25), "FullyConnectedOptions")
    model.operator("SOFTMAX", [scores], model.tensor([1, 10], 1 / 256, -128), "SoftmaxOptions", beta=1.0)
    return model


def build_rounding_model():
    """A per-tensor dense layer whose outputs are all off by 1 if the product of its scales is rounded to float32."""
    model = Builder([1, 1], 0.07, 0)
    inputs = model.weighted(0, np.zeros((4, 1)), 0.003, np.array([-5164285, -4864285, 4864285, 5164285]))
    model.operator("FULLY_CONNECTED", inputs, model.tensor([1, 4], 9.0), "FullyConnectedOptions")
    return model


class RandomModel(Builder):
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        shape = [self.pick(1, 1, 2), self.between(1, 12), self.between(1, 12), self.pick(1, 2, 3, 4, 5, 8, 19)]
        super().__init__(shape, self.rng.uniform(0.01, 0.1), self.zero_point())
        x = 0
        for layer in self.rng.permutation([self.convolution, self.depthwise, self.pooling, self.addition, self.convolution]):
            x = layer(x)
        if self.pick(False, True):
            x = self.operator("RESHAPE", [x], self.tensor([self.shape(x)[0], np.prod(self.shape(x)[1:])], *self.quantization(x)))
        x = self.dense(x)
        self.operator("SOFTMAX", [x], self.tensor(self.shape(x), 1 / 256, -128), "SoftmaxOptions", beta=self.pick(1.0, 1.0, 0.3, 40.0))

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def between(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def zero_point(self):
        return self.pick(-128, 127, 0, *(self.between(-60, 60) for _ in range(5)))

    def window(self, source, most_dilation):
        """The size, the result's leading extents, and the options."""
        batch, *extents, _ = self.shape(source)
        size, stride, dilation = (np.array([self.pick(*choices) for _ in extents]) for choices in [(1, 2, 3, 3, 5), (1, 1, 1, 2, 3), (1, 1, most_dilation)])
        reach = (size - 1) * dilation + 1
        padding = self.pick(SAME, VALID) if all(reach <= extents) else SAME
        extents = (np.array(extents) - (1 if padding == SAME else reach)) // stride + 1
        options = dict(padding=padding, strideH=stride[0], strideW=stride[1], dilationHFactor=dilation[0], dilationWFactor=dilation[1])
        return size, [batch, *extents], dict(options, fusedActivationFunction=self.pick(0, 0, 0, 1, 2, 3))

    def filters(self, source, shape, axis, has_bias=True):
        """Random weights, and the quantisation of a result that mostly stays within int8."""
        count, largest = shape[axis], self.pick(127, 127, 127, 1)
        spread = largest * 40 * np.sqrt(np.prod(shape) / count)
        step = self.rng.uniform(0.01, 0.1)
        scales = self.rng.uniform(20, 60, self.pick(1, count, count)) / spread * step / self.quantization(source)[0]
        if len(scales) > 2:
            scales[:2] *= [self.pick(1, 1e-12, 1e-4), self.pick(1, 50)]
        bias = self.rng.normal(0, spread / 2, count) if has_bias else None
        return self.weighted(source, self.rng.integers(-largest, largest + 1, shape), scales, bias, axis), (step, self.zero_point())

    def convolution(self, source):
        (size, leading, options), outputs = self.window(source, 2), self.pick(1, 3, 4, 6, 7, 16)
        inputs, quantization = self.filters(source, [outputs, *size, self.shape(source)[-1]], 0)
        return self.operator("CONV_2D", inputs, self.tensor([*leading, outputs], *quantization), "Conv2DOptions", **options)

    def depthwise(self, source):
        channels = self.shape(source)[-1]
        (size, leading, options), multiplier = self.window(source, 2), self.pick(1, 1, 1, 2 if channels < 9 else 1)
        inputs, quantization = self.filters(source, [1, *size, channels * multiplier], 3)
        output = self.tensor([*leading, channels * multiplier], *quantization)
        return self.operator("DEPTHWISE_CONV_2D", inputs, output, "DepthwiseConv2DOptions", depthMultiplier=multiplier, **options)

    def pooling(self, source):
        size, leading, options = self.window(source, 1)
        output = self.tensor([*leading, self.shape(source)[-1]], *self.quantization(source))
        name = self.pick("MAX_POOL_2D", "AVERAGE_POOL_2D")
        return self.operator(name, [source], output, "Pool2DOptions", filterHeight=size[0], filterWidth=size[1], **options)

    def addition(self, source):
        shape, (step, _) = self.shape(source), self.quantization(source)
        if self.pick(False, True, True):
            inputs, quantization = self.filters(source, [shape[-1], 1, 1, shape[-1]], 0)
            other = self.operator("CONV_2D", inputs, self.tensor(shape, *quantization), "Conv2DOptions", strideH=1, strideW=1)
        else:
            values = self.rng.integers(-128, 128, shape[-1:], np.int8)
            other = self.tensor(values.shape, step * self.pick(1e-3, 1, 3), self.zero_point(), values)
        output = self.tensor(shape, step + self.quantization(other)[0], self.zero_point())
        return self.operator("ADD", self.pick([source, other], [other, source]), output, "AddOptions", fusedActivationFunction=self.pick(0, 1))

    def dense(self, source):
        shape, outputs = self.shape(source), self.pick(1, 2, 5, 10, 12)
        inputs, quantization = self.filters(source, [outputs, shape[-1]], 0, self.pick(False, True))
        output = self.tensor([np.prod(shape[:-1]), outputs], *quantization)
        return self.operator("FULLY_CONNECTED", inputs, output, "FullyConnectedOptions", fusedActivationFunction=self.pick(0, 1))


if __name__ == "__main__":
    (WEIGHTS / "digits.tflite").write_bytes(digits().bytes())
