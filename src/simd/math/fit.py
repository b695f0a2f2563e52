"""Fits the polynomials of the vector maths, and writes constants.rs beside this file.

Run it with mpmath and NumPy, then `cargo fmt`. Each fit is Lawson's iteration on a grid. Its weight turns
an error of the polynomial into the relative error of the function, which is printed in units of epsilon.
"""

from pathlib import Path

import mpmath as mp
import numpy as np

mp.mp.prec = 240
GRID = 300


def rounded(value, bits):
    with mp.workprec(bits):
        return +value


def pieces(value, widths):
    """Numbers of so many bits each, whose sum is close to `value`."""
    parts = []
    for bits in widths:
        parts.append(rounded(value - sum(parts), bits))
    return parts


def minimax(points, first_power, count):
    """The best coefficients from `first_power` up, for a list of (x, target, weight), and their error."""
    x, y, weight = (np.array(column) for column in zip(*points))
    # Each row holds a polynomial's weighted values and then its coefficients. The values are orthonormal.
    basis = []
    row = np.concatenate([weight * x**first_power, [mp.mpf(1)] + [mp.mpf(0)] * (count - 1)])
    for _ in range(count):
        for earlier in basis[-2:]:
            row = row - earlier * mp.fdot(row[:GRID], earlier[:GRID])
        basis.append(row / mp.norm(row[:GRID]))
        row = np.concatenate([basis[-1][:GRID] * x, np.roll(basis[-1][GRID:], 1)])
    least_squares = sum(row * mp.fdot(row[:GRID], y * weight) for row in basis)

    # What is left is small enough for doubles.
    left = (y * weight - least_squares[:GRID]).astype(float)
    columns, emphasis = np.array(basis)[:, :GRID].T.astype(float), np.ones(GRID)
    for _ in range(100):
        root = np.sqrt(emphasis)
        step = np.linalg.lstsq(columns * root[:, None], left * root, rcond=None)[0]
        errors = abs(left - columns @ step)
        emphasis *= errors / (emphasis @ errors)
    return list(least_squares[GRID:] + step @ np.array(basis)[:, GRID:]), errors.max()


def polynomial(name, target, weight, low, high, count, bits):
    """Coefficients from the constant term up. The rest make up for the rounding of the first two."""
    nodes = [(low + high) / 2 - (high - low) / 2 * mp.cospi((k + mp.mpf(0.5)) / GRID) for k in range(GRID)]
    points = [(x, target(x), abs(weight(x))) for x in nodes]
    fixed = []
    for power in range(3):
        fit, error = minimax(points, power, count - power)
        if power < 2:
            fixed.append(rounded(fit[0], bits))
            points = [(x, y - fixed[-1] * x**power, w) for x, y, w in points]
    print(f"{name}, {bits} bits, {count} terms: {error * 2 ** (bits - 1):.3f}")
    return fixed + [rounded(c, bits) for c in fit]


def constants(bits, terms, pi_bits, erf_limit):
    half_ln_2, zero = mp.ln2 / 2 * 1.001, mp.mpf(0)
    ratio_squared = ((mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)) ** 2 * 1.001

    def atanh_ratio(z):
        return mp.atanh(mp.sqrt(z)) / mp.sqrt(z)

    def sin_ratio(z):
        return mp.sin(mp.sqrt(z)) / mp.sqrt(z)

    fits = {
        "exp": (lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.expm1(r), -half_ln_2, half_ln_2),
        "exp2": (lambda r: (2**r - 1) / r, lambda r: r / 2**r, mp.mpf(-0.501), mp.mpf(0.501)),
        "ln": (lambda z: 2 * (atanh_ratio(z) - 1) / z, lambda z: z / 2, zero, ratio_squared),
        "long_ln": (lambda z: (3 * atanh_ratio(z) - 3 - z) / z**2, lambda z: z**2 / 3, zero, ratio_squared),
        "sin": (lambda z: (sin_ratio(z) - 1) / z, lambda z: z / sin_ratio(z), zero, (mp.pi / 2 * 1.002) ** 2),
        # The second term of the weight keeps the fit close where erf has all but reached 1.
        "erf": (
            lambda a: -mp.log(mp.erfc(a)) / a - 1,
            lambda a: a * (mp.erfc(a) + mp.mpf(2) ** (2 - bits)) / mp.erf(a),
            zero,
            mp.mpf(erf_limit),
        ),
    }
    table = {name: polynomial(name, *fit, terms[name], bits) for name, fit in fits.items()}
    table["ln_2"] = pieces(mp.ln2, [bits - 12, bits])
    table["log2_scale"] = pieces(2 / (3 * mp.ln2), [bits // 2, bits])
    table["pi"] = pieces(mp.pi, [pi_bits] * 3 + [bits])
    table["sin_limit"] = mp.floor(1.5 * 2 ** (bits - pi_bits))
    table["erf_limit"] = mp.mpf(erf_limit)
    return table


def literal(value, bits):
    """The shortest decimal that rounds to `value`."""
    texts = (f"{float(value):.{digits}e}" for digits in range(17))
    return next(text for text in texts if rounded(mp.mpf(text), bits) == value).replace("e+", "e")


def item(number, bits, table):
    def field(name, value):
        if not isinstance(value, list):
            return literal(value, bits)
        borrow = "" if name in ("ln_2", "log2_scale", "pi") else "&"
        return borrow + "[" + ", ".join(literal(part, bits) for part in value) + "]"

    fields = "".join(f"    {name}: {field(name, value)},\n" for name, value in table.items())
    return f"\npub(super) const {number.upper()}: Constants<{number}> = Constants {{\n{fields}}};\n"


HEADER = """//! The numbers that `fit.py` writes.
#![allow(clippy::approx_constant, clippy::excessive_precision)]

/// Polynomials are listed from the constant term up.
pub struct Constants<T: 'static> {
    /// `(exp(r) - 1 - r) / r²`, for `|r|` up to `ln(2) / 2`.
    pub exp: &'static [T],
    /// `(2^r - 1) / r`, for `|r|` up to a half.
    pub exp2: &'static [T],
    /// `2 (atanh(s) - s) / s³` in `s²`, for `|s|` up to `3 - 2√2`.
    pub ln: &'static [T],
    /// `(3 atanh(s) - 3s - s³) / s⁵` in `s²`, on that range and to more digits.
    pub long_ln: &'static [T],
    /// `(sin(r) - r) / r³` in `r²`, for `|r|` up to `π / 2`.
    pub sin: &'static [T],
    /// `-ln(1 - erf(a)) / a - 1`, for `a` from 0 to `erf_limit`.
    pub erf: &'static [T],
    /// `ln(2)` as a sum. The first part times any exponent is exact.
    pub ln_2: [T; 2],
    /// `2 / (3 ln(2))` as a sum. The first part has half of the digits.
    pub log2_scale: [T; 2],
    /// `π` as a sum. Up to `sin_limit`, a number of quarter turns times any part but the last is exact.
    pub pi: [T; 4],
    pub sin_limit: T,
    /// Where `erf` rounds to 1.
    pub erf_limit: T,
}
"""

single = constants(24, dict(exp=5, exp2=6, ln=3, long_ln=4, sin=4, erf=8), pi_bits=11, erf_limit=4)
double = constants(53, dict(exp=10, exp2=11, ln=7, long_ln=8, sin=8, erf=23), pi_bits=26, erf_limit=6)
Path(__file__).with_name("constants.rs").write_text(HEADER + item("f32", 24, single) + item("f64", 53, double))
