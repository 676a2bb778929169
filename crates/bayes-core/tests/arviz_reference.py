"""Prints ArviZ's diagnostics of the draws that `bayes/diagnostics.rs` makes, for the table in that file."""

import math

import arviz as az
import numpy as np

MULTIPLIER = 48271
MODULUS = 2147483647


def draws(carry: float, shift: float, chains: int, length: int) -> np.ndarray:
    """Skewed autoregressive chains, from the MINSTD generator, each shifted further than the one before."""
    state = 1
    last = 0.0
    values = []
    for index in range(chains * length):
        state = state * MULTIPLIER % MODULUS
        last = carry * last - math.log(state / MODULUS)
        values.append(last + shift * (index // length))
    return np.array(values).reshape(chains, length)


CASES = [
    {"carry": 0.0, "shift": 0.0, "chains": 4, "length": 500},
    {"carry": 0.9, "shift": 0.0, "chains": 4, "length": 501},
    {"carry": -0.5, "shift": 0.0, "chains": 2, "length": 300},
    {"carry": 0.5, "shift": 0.4, "chains": 3, "length": 200},
]
AXES = {"chain_axis": 0, "draw_axis": 1}

for case in CASES:
    x = draws(**case)
    diagnostics = {
        "rhat": az.rhat(x, **AXES),
        "ess_bulk": az.ess(x, method="bulk", **AXES),
        "ess_tail": az.ess(x, method="tail", prob=(0.05, 0.95), **AXES),
        "mcse_mean": az.mcse(x, method="mean", **AXES),
    }
    given = ", ".join(f"{name}: {value}" for name, value in case.items())
    found = ", ".join(f"{name}: {float(value):.8g}" for name, value in diagnostics.items())
    print(f"(Series {{ {given} }}, Arviz {{ {found} }}),")
