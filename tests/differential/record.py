"""Writes numpy.txt: random inputs, and what NumPy computes from them.

Usage: pip install numpy && python3 tests/differential/record.py

A line is `operation | input | ... => result | ...`, and each array is `extents : values`, in
row-major order. A number, such as an axis, is an array with no extents.
"""

import warnings
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

warnings.simplefilter("ignore")
rng = np.random.default_rng(0)
lines = []

# Each shape, with the axis to work along. The last has lanes enough for a sorting network.
ALONG = [((1,), 0), ((7,), 0), ((0,), 0), ((3, 4), 0), ((3, 4), 1), ((0, 3), 0), ((0, 3), 1),
         ((2, 3, 2), 1), ((2, 1, 5), 2), ((17, 4), 1)]
WHOLE = [(), (0,), (1,), (6,), (3, 0), (3, 3), (2, 3, 2), (37,)]


def text(array):
    array = np.asarray(array)
    if np.iscomplexobj(array):
        array = np.stack([array.real, array.imag], axis=-1)
    values = (f"{value:.13g}" for value in array.astype(float).flat)
    return " ".join([*map(str, array.shape), ":", *values])


def record(operation, inputs, *results):
    lines.append(f"{operation} | {' | '.join(map(text, inputs))} => {' | '.join(map(text, results))}")


def numbers(shape, nan=0.0):
    """Small whole numbers, so that there are ties, with this share of NaN."""
    values = rng.integers(-3, 5, shape).astype(float)
    return np.where(rng.random(shape) < nan, np.nan, values)


def indices(extent, shape):
    return rng.integers(-extent, extent, shape)


def replaced(shape, axis, extent):
    return shape[:axis] + (extent,) + shape[axis + 1:]


def along_an_axis(shape, axis):
    n = shape[axis]
    for x in numbers(shape), numbers(shape, 0.2):
        record("sort", [x, axis], np.sort(x, axis), np.argsort(x, axis, kind="stable"))
        # A stable sort of the reversed lanes, reversed again, is descending with ties in order.
        descending = n - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)
        top = np.take(descending, range((n + 1) // 2), axis)
        record("top_k", [x, axis, (n + 1) // 2], np.take_along_axis(x, top, axis), top)
    x = numbers(shape, 0.05)
    record("scans", [x, axis], np.diff(x, axis=axis), np.cumprod(x, axis), np.fmax.accumulate(x, axis))
    mask = rng.random(n) < 0.5
    record("compress", [x, axis, mask], np.compress(mask, x, axis))
    count = rng.integers(0, 4)
    record("repeat", [x, axis, count], np.repeat(x, count, axis))
    if n == 0:
        return
    for index_shape in (), (0,), (3,), (2, 2):
        at = indices(n, index_shape)
        taken, totals = np.take(x, at, axis), x.copy()
        values = numbers(taken.shape[rng.integers(0, 2):])
        # Left to broadcast a row itself, NumPy 2.4 reads past its end.
        np.add.at(totals, (slice(None),) * axis + (at,), np.broadcast_to(values, taken.shape).copy())
        record("take", [x, axis, at, values], taken, totals)
    for others in shape, (1,) * len(shape):
        at = indices(n, replaced(others, axis, 3))
        taken, put = np.take_along_axis(x, at, axis), x.copy()
        values = numbers(taken.shape)
        np.put_along_axis(put, at, values, axis)
        record("take_along_axis", [x, axis, at, values], taken, put)
    size, step = rng.integers(1, n + 1), rng.integers(1, 4)
    windows = sliding_window_view(x, size, axis)
    record("windows", [x, axis, size, step], np.take(windows, range(0, n - size + 1, step), axis))
    if x.size < 20:
        x = numbers(shape)
        bins = np.fft.rfft(x, axis=axis)
        other = numbers(bins.shape) + 1j * numbers(bins.shape)
        record("rfft", [x, axis, other], bins, np.fft.irfft(other, n, axis))


def over_axes(shape, axes):
    for x in numbers(shape), numbers(shape, 0.25):
        if x.size:
            fraction = rng.choice([0, 0.1, 0.25, 0.7, 1])
            record("quantiles", [x, axes, fraction], np.median(x, axes), np.quantile(x, fraction, axes))
            record("nan_extremes", [x, axes], np.nanmin(x, axes), np.nanmax(x, axes))
        record("nan_sums", [x, axes], np.nansum(x, axes), np.nanmean(x, axes), np.count_nonzero(x, axes))
    if 0 < x.size < 20 and axes:
        z = numbers(shape) + 1j * numbers(shape)
        record("fft", [z, axes], np.fft.fftn(z, axes=axes), np.fft.ifftn(z, axes=axes))
        record("fftshift", [x, axes], np.fft.fftshift(x, axes), np.fft.ifftshift(x, axes))
        widths = [(2, 1) if axis in axes else (0, 0) for axis in range(x.ndim)]
        record("pad_axes", [x, axes], np.pad(x, widths, "reflect"))


def whole(shape):
    x, mask = numbers(shape, 0.15), rng.random(shape) < 0.5
    record("unique", [x], *np.unique(x, return_counts=True))
    edges = np.sort(numbers(6, 0.2))
    record("search", [x, edges], np.searchsorted(edges, x), np.searchsorted(edges, x, "right"), np.isin(x, edges))
    xs, ys = np.sort(numbers(5)), numbers(5)
    record("interp", [x / 2, xs, ys], np.interp(x / 2, xs, ys))
    values, assigned = numbers(shape[1:]), x.copy()
    np.copyto(assigned, values, where=mask)
    record("masks", [x, mask, values], np.argwhere(x), x[mask], assigned)
    tenths = rng.integers(-2, 13, shape) / 10
    record("histogram", [tenths, 10, 0, 1], np.histogram(tenths, 10, (0, 1))[0], np.histogram(tenths.astype("f4"), 10, (0, 1))[0])
    labels = rng.integers(0, 5, shape)
    record("bincount", [labels, 6], np.bincount(np.ravel(labels), minlength=6))
    if len(shape) == 1 and x.size < 9:
        record("grids", [x, ys], np.diag(x), *np.meshgrid(x, ys))
    if len(shape) >= 2:
        for offset in -4, -1, 0, 1, 4:
            record("triangles", [x, offset], np.triu(x, offset), np.tril(x, offset))
    over_axes(shape, tuple(range(len(shape))))


for shape, axis in ALONG:
    along_an_axis(shape, axis)
    over_axes(shape, (axis,))
for shape, axes in [((2, 3, 2), (0, 2)), ((2, 17, 2), (2, 0)), ((3, 2), ())]:
    over_axes(shape, axes)
for shape in WHOLE:
    whole(shape)
for n in 1, 4, 5:
    record("fftfreq", [n, 0.1], np.fft.fftfreq(n, 0.1), np.fft.rfftfreq(n, 0.1))

Path(__file__).with_name("numpy.txt").write_text("\n".join(lines) + "\n")
