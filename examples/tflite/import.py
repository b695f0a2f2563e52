"""Writes an int8 TensorFlow Lite model as a Rust module: FOLDER/mod.rs and its weight files.

    pip install numpy tflite
    python3 import.py MODEL.tflite FOLDER

The module needs rankwise with the features `nn` and `npy`.
"""

import argparse
import re
import sys
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
from layers import TRANSLATIONS, quantization
from reader import Refusal, read, require

# The compiler works out a result's extents for literals up to 4096. This leaves room for padding.
LARGEST_INFERRED_EXTENT = 2048
LARGEST_INLINE_RESULT = 256 * 1024


def shape_type(shape):
    return f"shape![{', '.join(map(str, shape))}]"


def needed_operators(network):
    """Those that the output depends on."""
    needed, operators = {network.output}, []
    for operator in reversed(network.operators):
        if operator.output in needed:
            needed.update(operator.inputs)
            operators.insert(0, operator)
    return operators


def plan_buffers(operators, output):
    """Gives each result a buffer that no live one is in. Returns their numbers, and the buffers' sizes."""
    owners, last_uses = {}, {}
    for step, operator in enumerate(operators):
        sources = [owners.get(tensor, tensor) for tensor in operator.inputs]
        last_uses.update(dict.fromkeys(sources, step))
        if operator.name == "RESHAPE":
            owners[operator.output] = sources[0]
    places, sizes, busy_until = {}, [], []
    for step, operator in enumerate(operators):
        result = operator.output
        if operator.name == "RESHAPE" or result is output:
            continue
        free = [buffer for buffer, last in enumerate(busy_until) if last < step]
        if not free:
            free, sizes, busy_until = [len(sizes)], sizes + [0], busy_until + [0]
        buffer = min(free, key=lambda buffer: (max(result.size - sizes[buffer], 0), sizes[buffer]))
        places[result], sizes[buffer], busy_until[buffer] = buffer, max(sizes[buffer], result.size), last_uses[result]
    return places, sizes


class Module:
    def __init__(self, network):
        self.network, self.statics, self.lines, self.files = network, [], [], {}
        self.names = {network.input: "input"}
        operators = needed_operators(network)
        require(network.output.size <= LARGEST_INLINE_RESULT, "its output is larger than 256 KiB")
        self.places, sizes = plan_buffers(operators, network.output)
        self.lines += [f"let mut buffer{number} = Buffer::<{size}>::new();" for number, size in enumerate(sizes)]
        for operator in operators:
            try:
                self.add(operator)
            except Refusal as refusal:
                raise Refusal(f"operator {operator.index} ({operator.name}): {refusal}") from None
        if not operators or operators[-1].name == "RESHAPE":
            self.lines.append(f"{self.name(network.output)}.to_tensor()")

    def name(self, tensor):
        if tensor not in self.names:
            require(tensor.values is not None, f"tensor {tensor.index} is read before anything writes it")
            file, self.names[tensor] = f"constant{tensor.index}.npy", f"CONSTANT_{tensor.index}"
            self.files[file] = tensor.values
            self.statics.append(f'static {self.names[tensor]}: Tensor<i8, {shape_type(tensor.shape)}> = include_npy!("{file}");')
        return self.names[tensor]

    def operand(self, tensor, shape):
        if shape != tensor.shape:
            return f"{self.name(tensor)}.view().reshape::<{shape_type(shape)}>()"
        return "input" if tensor is self.network.input else f"&{self.name(tensor)}"

    def add(self, operator):
        result, name, static = operator.output, f"x{operator.index}", f"LAYER_{operator.index}"
        require(result not in self.names and result.values is None, f"tensor {result.index} is written twice")
        if operator.name == "RESHAPE":
            source = operator.inputs[0]
            require(source.size == result.size, f"the shapes {list(source.shape)} and {list(result.shape)} differ in size")
            self.lines.append(f"let {name} = {self.name(source)}.view().reshape::<{shape_type(result.shape)}>();")
        else:
            layer = TRANSLATIONS[operator.name](operator)
            require(layer.shape == result.shape, f"it gives the shape {list(layer.shape)}, but the file says {list(result.shape)}")
            operands = ", ".join(self.operand(*operand) for operand in layer.operands)
            self.statics.append(f"static {static}: {layer.type} = {layer.value};")
            self.files.update(layer.files)
            extents = [extent for _, shape in layer.operands for extent in shape[: -1 if layer.files else None]]
            self.lines.append(self.call(static, operands, result, name, max(extents, default=0) <= LARGEST_INFERRED_EXTENT))
        self.names[result] = name

    def call(self, layer, operands, result, name, is_inferred):
        shape, is_last = shape_type(result.shape), result is self.network.output
        buffer = None if is_last else f"buffer{self.places[result]}"
        if not is_inferred:
            room = "Output::zeros()" if is_last else f"{buffer}.zeros::<{shape}>()"
            return f"let mut {name} = {room}; {layer}.forward_into({operands}, &mut {name});" + f" {name}" * is_last
        if is_last:
            return f"{layer}.forward({operands})"
        return f"let {name}: ViewMut<'_, i8, {shape}> = {layer}.forward_in({operands}, &mut {buffer});"

    def source(self):
        ends = ""
        for name, tensor in [("Input", self.network.input), ("Output", self.network.output)]:
            ends += f"/// The network's {name.lower()}.\npub type {name} = Tensor<i8, {shape_type(tensor.shape)}>;\n"
            ends += f"/// The real numbers that its elements stand for.\n#[allow(dead_code)]\n"
            ends += f"pub const {name.upper()}: Quantization = {quantization(tensor)};\n\n"
        body = "".join(f"    {line}\n" for line in self.lines)
        code = f"{ends}/// Runs the network.\npub fn infer(input: &Input) -> Output {{\n{body}}}\n"
        code += "".join(f"\n{static}\n" for static in self.statics)
        imports = ""
        for path, names in [
            ("rankwise", ["include_npy"]),
            ("rankwise::nn::int8", "Addition AvgPool2d Buffer Conv2d DepthwiseConv2d Linear MaxPool2d Quantization Softmax".split()),
            ("rankwise::nn", ["Same", "Valid", "Window"]),
        ]:
            used = [name for name in names if re.search(rf"\b{name}\b", code)]
            if used:
                imports += f"use {path}::{used[0] if len(used) == 1 else '{' + ', '.join(used) + '}'};\n"
        return f"//! A quantised network, written by rankwise's `examples/tflite/import.py`.\n\n{imports}use rankwise::prelude::*;\n\n{code}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        module = Module(read(arguments.model.read_bytes()))
        source = module.source()
        arguments.folder.mkdir(parents=True, exist_ok=True)
        for name, array in module.files.items():
            np.save(arguments.folder / name, array)
        (arguments.folder / "mod.rs").write_text(source)
    except (Refusal, OSError) as error:
        sys.exit(f"cannot import {arguments.model}: {error}")


if __name__ == "__main__":
    main()
