"""Has NumPy and the safetensors package write the files in fixtures/.

Run it after a change, and commit the result:
    pip install numpy safetensors ml_dtypes && python tests/files/make_fixtures.py

Element k of each array, counted in row-major order, is k. A bool is whether k is not 0, and a
complex number is k - 2ki.
"""

from pathlib import Path

import ml_dtypes
import numpy as np
import safetensors.numpy

FOLDER = Path(__file__).parent / "fixtures"
UI_TESTS = Path(__file__).parents[2] / "ui-tests" / "npy"
CODES = "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 c8 c16".split()


def counting(shape, dtype):
    values = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    if np.dtype(dtype).kind == "c":
        values = values * (1 - 2j)
    return values.astype(dtype)


def save(name, array, version=None):
    with open(FOLDER / f"{name}.npy", "wb") as file:
        np.lib.format.write_array(file, array, version=version, allow_pickle=True)


def main():
    FOLDER.mkdir(exist_ok=True)
    for code in CODES:
        save(code, counting((2, 3), "<" + code))
        save(f"{code}_big_fortran", np.asfortranarray(counting((2, 3, 4), ">" + code)))
    save("version_2", counting((2, 3), "<f4"), (2, 0))
    save("version_3", counting((2, 3), "<f4"), (3, 0))
    save("scalar", np.array(7, "<i4"))
    save("vector", counting((2,), "<i4"))
    save("empty", counting((0, 3), "<i4"))
    save("object", np.array([1, "a"], object))
    save("structured", np.zeros(2, [("x", "<f4"), ("y", "<i2")]))
    save("strings", np.array(["ab", "c"]))
    # Pillow's one-bit images hold 255 for true.
    save("mask_255", np.array([0, 255, 255], "u1").view(bool))
    np.save(UI_TESTS / "weights.npy", counting((2, 3), "<f4"))

    arrays = {
        "weights": counting((2, 3), "<f4"),
        "layer/counts": np.asfortranarray(counting((2, 3, 4), ">i2")),
        "größe": np.array(7, "<i4"),
    }
    np.savez(FOLDER / "stored.npz", **arrays)
    np.savez_compressed(FOLDER / "compressed.npz", **arrays)

    tensors = {code: counting((2, 3), code) for code in CODES if code != "c16"}
    tensors["bf16"] = counting((2, 3), ml_dtypes.bfloat16)
    tensors["f8_e5m2"] = counting((2, 3), ml_dtypes.float8_e5m2)
    tensors["scalar"] = np.array(7, "<i4")
    tensors["empty"] = counting((0, 3), "<i4")
    safetensors.numpy.save_file(tensors, FOLDER / "all.safetensors", {"format": "np"})


if __name__ == "__main__":
    main()
