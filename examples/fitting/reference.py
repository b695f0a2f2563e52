"""Prints reference.txt: the rotation, the shift and the curve's parameters that main.rs has to find."""

import numpy as np

model = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3], [1, 1, 1]])
scan = np.array([[5.02, -1, 2.01], [5.79, -0.38, 1.98], [3.81, 0.6, 2], [4.99, -1.02, 5.03], [5.2, 0.41, 2.97]])
u, _, vt = np.linalg.svd((scan - scan.mean(0)).T @ (model - model.mean(0)))
rotation = u * [1, 1, np.sign(np.linalg.det(u @ vt))] @ vt

times = np.array([0, 0.5, 1, 1.5, 2, 3, 4])
samples = np.array([3.52, 2.49, 1.87, 1.37, 1.12, 0.77, 0.63])
parameters = np.ones(3)
for _ in range(20):
    height, rate, level = parameters
    fall = np.exp(-rate * times)
    jacobian = np.stack([fall, -height * times * fall, np.ones(7)], 1)
    parameters += np.linalg.lstsq(jacobian, samples - height * fall - level)[0]

print(*rotation.ravel(), *(scan.mean(0) - rotation @ model.mean(0)), *parameters, sep="\n")
