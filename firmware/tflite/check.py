"""Imports models, and compares each layer's output with TensorFlow Lite Micro's. run.sh provides the tools.

With no argument it takes the digit classifier and random models, on the host, the Cortex-M4F and the
Cortex-M0, and tries the importer on bad files. With a folder it takes the .tflite files there, leaves out
the small M0, and prints the cost of each.
"""

import functools
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from tflite_micro.python.tflite_micro import runtime

HERE = Path(__file__).resolve().parent
IMPORTER = HERE.parent.parent / "examples/tflite"
TARGET = Path(os.environ["CARGO_TARGET_DIR"]).resolve()
WORK = TARGET / "models"
M4F, M0, HOST = "thumbv7em-none-eabihf", "thumbv6m-none-eabi", "host-tuple"
QEMU = "qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -semihosting-config enable=on,target=native"
RANDOM_MODELS = int(os.environ.get("RANDOM_MODELS", 16))
INPUTS = 2

sys.dont_write_bytecode = True
sys.path.append(str(IMPORTER))
import models
import reader


def import_model(data, folder):
    """Runs the importer as its command does, and returns the message of a refusal."""
    file = WORK / "model.tflite"
    file.write_bytes(data)
    sys.argv = ["import.py", str(file), str(folder)]
    try:
        runpy.run_path(str(IMPORTER / "import.py"), run_name="__main__")
    except SystemExit as refusal:
        assert not folder.exists(), "a refused model left files"
        return str(refusal)


def cargo(command, binary, target, profile, **variables):
    arguments = ["cargo", command, "--quiet", "--locked", "--bin", binary, "--target", target, "--profile", profile]
    environment = dict(os.environ, MODELS=str(WORK), **variables)
    return subprocess.run(arguments, cwd=HERE, env=environment, check=True, stdout=subprocess.PIPE, text=True, timeout=1200).stdout


def fnv(array):
    return functools.reduce(lambda hashed, byte: (hashed ^ byte) * 16777619 % 2**32, array.tobytes(), 2166136261)


def prepare(name, number, data):
    """Imports a model, and returns Rust that traces it, with what that has to print."""
    folder, network = WORK / f"model{number}", reader.read(data)
    refusal = import_model(data, folder)
    assert refusal is None, f"{name}: {refusal}"
    observed = r"\g<0> crate::observe(\1.as_slice());"
    source, rest = (folder / "mod.rs").read_text().split("\n}\n", 1)
    (folder / "traced.rs").write_text(re.sub(r"let (?:mut )?(x\d+)\b.*;$", observed, source, flags=re.M) + "\n}\n" + rest)
    outputs = [operator.output for operator in network.operators]
    outputs += outputs[-1:] * (network.operators[-1].name == "RESHAPE")
    oracle = runtime.Interpreter.from_bytes(data, arena_size=1 << 23, intrepreter_config=runtime.InterpreterConfig.kPreserveAllTensors)
    calls, expected = "", []
    for sample in range(INPUTS):
        values = np.random.default_rng(sample).integers(-128, 128, network.input.shape, np.int8)
        np.save(folder / f"input{sample}.npy", values)
        oracle.set_input(values, 0)
        oracle.invoke()
        for layer, tensor in enumerate(outputs):
            expected.append((f"layer {layer} of {name}", fnv(oracle.GetTensor(tensor.index, 0)["tensor_data"])))
        calls += f'{{ static X: model::Input = rankwise::include_npy!("{folder}/input{sample}.npy"); observe(model::infer(&X).as_slice()); }}'
    return f'{{ #[path = "{folder}/traced.rs"] mod model; #[inline(never)] fn run() {{ {calls} }} run(); }}\n', expected


def list_models(numbers):
    lines = "".join(f'model{n}: "{WORK}/model{n}/mod.rs", "{WORK}/model{n}/input0.npy";\n' for n in numbers)
    (WORK / "list.rs").write_text(f"models! {{\n{lines}}}\n")


def compare(files, settings):
    prepared = [prepare(name, number, data) for number, (name, data) in enumerate(files.items())]
    (WORK / "trace.rs").write_text(f"fn trace_all() {{\n{''.join(code for code, _ in prepared)}}}\n")
    expected = [entry for _, entries in prepared for entry in entries]
    for target, profile in settings:
        printed = cargo("run", "trace", target, profile).split()
        wrong = [place for (place, right), actual in zip(expected, printed, strict=True) if right != int(actual)]
        assert not wrong, f"on {target}, {wrong[0]} and {len(wrong) - 1} more differ from TensorFlow Lite Micro"
        print(f"{target}, {profile}: {len(expected)} outputs of layers are equal, in {len(files)} models")


def check_refusals():
    def changed(change):
        model = models.digits()
        change(model.model, model.graph)
        return model.bytes()

    whole, tensor_types = models.digits().bytes(), models.schema.TensorType
    for data, phrase in [
        (b"", "not a TensorFlow Lite model"),
        (whole[: len(whole) // 2], "damaged"),
        (changed(lambda _, graph: models.filled(graph.tensors[0], type=tensor_types.FLOAT32)), "float32"),
        (changed(lambda model, _: models.filled(model.operatorCodes[1], builtinCode=14, deprecatedBuiltinCode=14)), "LOGISTIC"),
        (changed(lambda _, graph: models.filled(graph.tensors[3], shape=[1, 7, 6, 8])), "[1, 6, 6, 8], but the file says [1, 7, 6, 8]"),
        (changed(lambda _, graph: models.filled(graph.tensors[1].quantization, zeroPoint=[3] * 8)), "zero point"),
        (changed(lambda _, graph: models.filled(graph.operators[0].builtinOptions, fusedActivationFunction=4)), "TANH"),
        (changed(lambda _, graph: graph.operators.reverse()), "before anything writes it"),
    ]:
        message = import_model(data, WORK / "refused")
        assert message and phrase in message, f"{phrase}: {message}"
    # Any damage gives a module or a message, and never a traceback.
    rng = np.random.default_rng(0)
    for _ in range(1000):
        damaged = bytearray(whole)
        damaged[rng.integers(len(whole))] = rng.integers(256)
        import_model(damaged, WORK / "damaged")
        shutil.rmtree(WORK / "damaged", ignore_errors=True)


def check_own_models():
    check_refusals()
    files = {"digits": (HERE / "../model/digits.tflite").read_bytes()}
    files["scale rounding"] = models.build_rounding_model().bytes()
    files.update((f"random model {seed}", models.RandomModel(seed).bytes()) for seed in range(RANDOM_MODELS))
    compare(files, [(HOST, "dev"), (M4F, "small"), (M0, "small")])
    for file in (HERE / "../src/quantized").iterdir():
        assert file.read_bytes() == (WORK / "model0" / file.name).read_bytes(), f"{file.name} is stale: import digits.tflite again"
    list_models(range(len(files)))
    for target in [M4F, M0]:
        cargo("build", "link", target, "small")


def measure(folder):
    files = {file.stem: file.read_bytes() for file in sorted(folder.glob("*.tflite"))}
    assert files, f"{folder} has no .tflite file"
    compare(files, [(HOST, "dev"), (M4F, "release")])
    print("| Model | `opt-level` | Instructions | Code, bytes | RAM, bytes |\n|---|---|--:|--:|--:|")
    for number, name in enumerate(files):
        list_models([number])
        for profile, level in [("release", "3"), ("small", '"s"')]:
            runner = {"CARGO_TARGET_THUMBV7EM_NONE_EABIHF_RUNNER": f"{QEMU} -icount shift=0 -kernel"}
            instructions, stack = map(int, cargo("run", "measure", M4F, profile, **runner).split())
            cargo("build", "link", M4F, profile)
            sections = subprocess.check_output(["size", "-A", TARGET / M4F / profile / "link"], text=True)
            code = int(re.search(r"^\.text +(\d+)", sections, re.M)[1])
            print(f"| `{name}` | {level} | {instructions:,} | {code:,} | {stack:,} |")


if __name__ == "__main__":
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    measure(Path(sys.argv[1])) if sys.argv[1:] else check_own_models()
