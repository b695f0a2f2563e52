"""The filter of filter.rs in NumPy. It prints the values that the tests compare with:

python3 examples/unscented/reference.py > tests/generic/unscented.txt
"""

import numpy as np

STEPS = 8


def through(x, p, noise, model):
    n, q = len(x), len(noise)
    joint = np.block([[p, np.zeros((n, q))], [np.zeros((q, n)), noise]])
    root = np.linalg.cholesky((n + q + 1) * joint)
    centre = np.concatenate([x, np.zeros(q)])
    points = [centre, *(centre + root.T), *(centre - root.T)]
    weights = np.array([2.0] + [1.0] * (2 * (n + q))) / (2 * (n + q + 1))
    outputs = [model(point[:n], point[n:]) for point in points]
    mean = sum(w * y for w, y in zip(weights, outputs))
    covariance = sum(w * np.outer(y - mean, y - mean) for w, y in zip(weights, outputs))
    cross = sum(w * np.outer(s[:n] - x, y - mean) for w, s, y in zip(weights, points, outputs))
    return mean, covariance, cross


def main():
    rng = np.random.default_rng(16)

    def random(*shape):
        return rng.uniform(-1, 1, shape).round(2)

    def covariance(side):
        root = random(side, side)
        return ((root @ root.T + np.eye(side)) / 10).round(4)

    print(f"# Computed by examples/unscented/reference.py with NumPy {np.__version__}.")
    for n, w, m in [(1, 1, 1), (5, 2, 3)]:
        x, p, f, g, q = random(n), covariance(n), random(n, n), random(n, w), covariance(w)
        h, r, measurements = random(m, n), covariance(m), random(STEPS, m)
        values = dict(x=x, p=p, f=f, g=g, q=q, h=h, r=r, measurements=measurements)
        for z in measurements:
            x, p, _ = through(x, p, q, lambda state, noise: np.sin(f @ state + g @ noise))
            mean, s, cross = through(x, p, r, lambda state, noise: np.tanh(h @ state) + noise)
            gain = cross @ np.linalg.inv(s)
            x, p = x + gain @ (z - mean), p - gain @ s @ gain.T
        for name, value in dict(values, last_x=x, last_p=p).items():
            print(f"{n}x{w}x{m}.{name}", *value.ravel())


if __name__ == "__main__":
    main()
