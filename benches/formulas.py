"""Times the cases of src/families/formulas.rs in NumPy and numexpr, on one thread. Prints least times in µs."""

import timeit

import numexpr
import numpy as np

numexpr.set_num_threads(1)
random = np.random.default_rng(1)


def numbers(*shape):
    return random.uniform(-4, 4, shape).astype(np.float32)


def layer_norm(x, gain, bias):
    centred = x - x.mean(axis=1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + np.float32(1e-2)) * gain + bias


def fused_layer_norm(x, gain, bias):
    mean = x.mean(axis=1, keepdims=True)
    variance = numexpr.evaluate("(x - mean)**2").mean(axis=1, keepdims=True)
    scale = 1 / np.sqrt(variance + np.float32(1e-2))
    return numexpr.evaluate("(x - mean) * scale * gain + bias")


def fused(formula):
    return numexpr.evaluate(formula, local_dict=globals())


print("| Work | Row | NumPy | numexpr |\n|---|--:|--:|--:|")
for n in [3, 16, 50, 256, 1000]:
    rows, a, quarter = 32_000 // n, np.float32(1.5), np.float32(0.25)
    x, y, u = numbers(rows, n), numbers(rows, n), numbers(rows + 2, n + 2)
    few = x[:16, None]
    above, below, left, right = u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:]
    cases = {
        "squared differences": (lambda: ((x - y) ** 2).sum(axis=1), lambda: fused("(x - y)**2").sum(axis=1)),
        "pairwise distances": (lambda: ((few - y) ** 2).sum(axis=2), lambda: fused("(few - y)**2").sum(axis=2)),
        "five-point stencil": (
            lambda: quarter * (above + below + left + right),
            lambda: fused("quarter * (above + below + left + right)"),
        ),
        "a * x + y": (lambda: a * x + y, lambda: fused("a * x + y")),
        "layer norm": (lambda: layer_norm(x, y[0], y[1]), lambda: fused_layer_norm(x, y[0], y[1])),
    }
    for name, contenders in cases.items():
        times = (min(timeit.repeat(contender, number=1, repeat=30)) * 1e6 for contender in contenders)
        print(f"| {name} | {n} | " + " | ".join(f"{time:.0f}" for time in times) + " |")
