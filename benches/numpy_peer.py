"""NumPy's side of `src/bin/numpy.rs`, which starts it with the folder that holds the inputs.

For each line `expression`, it evaluates that once, saves the result as expected.npy, and prints the seconds.
A line that repeats the one before is only timed. `name.sort()` works on a fresh copy.
"""

import sys
import time
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])


def added_at(totals, indices, values):
    np.add.at(totals, indices, values)
    return totals


def put(array, indices, values):
    array = array.copy()
    np.put_along_axis(array, indices, values, 1)
    return array


def top(array, k):
    part = np.argpartition(array, -k, -1)[..., -k:]
    return np.sort(np.take_along_axis(array, part, -1), -1)[..., ::-1]


names = {path.stem: np.load(path) for path in folder.glob("*.npy")}
names.update(np=np, added_at=added_at, put=put, top=top, windows=np.lib.stride_tricks.sliding_window_view)
print(np.__version__, flush=True)
previous = None
for line in sys.stdin:
    code = compile(line, "<case>", "eval")
    name, in_place, _ = line.partition(".sort()")
    copies = {name: names[name].copy()} if in_place else {}
    start = time.perf_counter()
    result = eval(code, names, copies)
    seconds = time.perf_counter() - start
    result = copies.get(name, result)
    if line != previous:
        np.save(folder / "expected.npy", np.real(result).astype(float).ravel())
    previous = line
    del result
    print(seconds, flush=True)
