"""Prints ArviZ's diagnostics of the draws that `diagnostics.rs` makes, for the table in that file."""

import math

import arviz as az
import numpy as np


def draws(carry: float, shift: float, chains: int, length: int) -> np.ndarray:
    state, last, values = 1, 0.0, []
    for index in range(chains * length):
        state = state * 48271 % 2147483647
        last = carry * last - math.log(state / 2147483647)
        values.append(last + shift * (index // length))
    return np.array(values).reshape(chains, length)


for case in [(0.0, 0.0, 4, 500), (0.9, 0.0, 4, 501), (-0.5, 0.0, 2, 300), (0.5, 0.4, 3, 200)]:
    x, axes = draws(*case), {"chain_axis": 0, "draw_axis": 1}
    found = [
        az.rhat(x, **axes),
        az.ess(x, method="bulk", **axes),
        az.ess(x, method="tail", prob=(0.05, 0.95), **axes),
        az.mcse(x, method="mean", **axes),
    ]
    print(f"({case}, {[float(f'{value:.8g}') for value in found]}),")
