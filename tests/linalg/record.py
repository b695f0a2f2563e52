"""Prints numpy.txt: matrices, and what NumPy and SciPy make of them."""

import numpy as np
import scipy.linalg

rng = np.random.default_rng(18)
print(f"# Computed by tests/linalg/record.py with NumPy {np.__version__} and SciPy {scipy.__version__}.")
for rows, columns, rank in [(1, 1, 1), (2, 2, 2), (3, 3, 3), (6, 6, 6), (5, 3, 3), (2, 4, 2), (5, 4, 2)]:
    a = rng.integers(-9, 10, (rows, rank)) @ rng.integers(-9, 10, (rank, columns)) / 16
    b = rng.integers(-9, 10, (rows, 2)) / 4
    values = dict(a=a, b=b, s=np.linalg.svdvals(a), rank=np.linalg.matrix_rank(a))
    values.update(pinv=np.linalg.pinv(a, rtol=None), lstsq=np.linalg.lstsq(a, b)[0])
    values["norms"] = [np.linalg.matrix_norm(a, ord=order) for order in ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]]
    if rank == min(rows, columns):
        values["q"], values["r"] = np.linalg.qr(a)
        _, values["l"], values["u"] = scipy.linalg.lu(a)
    if rows == columns:
        values.update(values=np.linalg.eigvalsh(a), slogdet=np.linalg.slogdet(a))
        values.update(expm=scipy.linalg.expm(a), power=np.linalg.matrix_power(a, 5))
    for name, value in values.items():
        print(f"{rows}x{columns}.{name}", *(f"{number:.13g}" for number in np.ravel(value)))
