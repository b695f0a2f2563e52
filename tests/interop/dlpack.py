"""Exchanges arrays with the library that examples/dlpack.rs builds, whose path is the argument."""

import ctypes
import sys

import numpy as np

NAME, USED = b"dltensor_versioned", b"used_dltensor_versioned"
Report = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)


def declared(function, result, *arguments):
    function.restype, function.argtypes = result, arguments
    return function


# PyDLL keeps the interpreter's lock, which NumPy's deleter needs.
library, api = ctypes.PyDLL(sys.argv[1]), ctypes.pythonapi
double_in_place = declared(library.double_in_place, None, ctypes.c_void_p, Report)
to_column_major = declared(library.to_column_major, ctypes.c_void_p, ctypes.c_void_p, Report)
open_capsule = declared(api.PyCapsule_GetPointer, ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
rename_capsule = declared(api.PyCapsule_SetName, ctypes.c_int, ctypes.py_object, ctypes.c_char_p)
new_capsule = declared(api.PyCapsule_New, ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)


def call(function, array):
    """Hands the array to the function, and raises what it reports."""
    capsule = array.__dlpack__(max_version=(1, 0))
    pointer = open_capsule(capsule, NAME)
    rename_capsule(capsule, USED)
    errors = []
    result = function(pointer, Report(lambda text, size: errors.append(ctypes.string_at(text, size).decode())))
    if errors:
        raise ValueError(errors[0])
    return result


class Exported:
    """A descriptor from the library, for `np.from_dlpack` to take over."""

    def __init__(self, pointer):
        self.pointer = pointer
        # The data pointer follows the version, the context, the deleter and the flags.
        self.data = ctypes.c_void_p.from_address(pointer + 16 + 2 * ctypes.sizeof(ctypes.c_void_p)).value

    def __dlpack__(self, **_):
        return new_capsule(self.pointer, NAME, None)

    def __dlpack_device__(self):
        return 1, 0


def refusal(function, array):
    try:
        call(function, array)
    except ValueError as error:
        return str(error)
    raise AssertionError(f"{array!r} was accepted")


values = np.random.default_rng(0).integers(0, 5, (4, 5, 6))
for dtype in ["?", "u1", "i4", "i8", "f2", "f4", "f8", "c16"]:
    whole = (values + 1j * values[::-1] if dtype == "c16" else values).astype(dtype)
    references = sys.getrefcount(whole)
    for index in [np.s_[...], np.s_[::-1, 1::2, ::-3], np.s_[2, :, None], np.s_[1, 2, 3, ...], np.s_[:, :0]]:
        for array in [whole[index], whole[index].T, np.broadcast_to(whole[index], (3, *whole[index].shape))]:
            exported = Exported(call(to_column_major, array))
            copy = np.from_dlpack(exported)
            np.testing.assert_array_equal(copy, array, strict=True)
            assert copy.flags.f_contiguous and (copy.size == 0 or copy.ctypes.data == exported.data)
    del array
    assert sys.getrefcount(whole) == references, "the library kept an array alive"

matrix = np.arange(30.0).reshape(5, 6)
expected = matrix.copy()
expected[::-2, 1::2] *= 2
call(double_in_place, matrix[::-2, 1::2].T)
np.testing.assert_array_equal(matrix, expected)

overlapping = np.lib.stride_tricks.as_strided(matrix, (3, 3), (8, 8))
misaligned = np.zeros(33, "u1")[1:].view("f8").reshape(2, 2)
assert "read-only" in refusal(double_in_place, np.broadcast_to(matrix, (5, 6)))
assert "strides [1, 1]" in refusal(double_in_place, overlapping)
assert "aligned to 8" in refusal(double_in_place, misaligned)
assert "expected element type f64, found f32" in refusal(double_in_place, matrix.astype("f4"))
assert "found [30]" in refusal(double_in_place, matrix.ravel())
assert "rank 33" in refusal(to_column_major, np.zeros((1,) * 33))
assert "invalid bool" in refusal(to_column_major, np.array([0, 1, 2], "u1").view("?"))
np.testing.assert_array_equal(matrix, expected)
print("NumPy and rankwise exchange arrays through DLPack")
