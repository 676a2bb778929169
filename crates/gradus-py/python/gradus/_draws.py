"""The draws of the Bayesian models."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._messages import Message, warn_of
from ._reading import Records, as_records, model_options
from ._tables import Scale, Tables, to_frame

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

# The observed variable, and the axis that it runs over.
OBSERVED = "mark"
REVIEW_AXIS = "review"


@dataclass(frozen=True, repr=False, eq=False)
class Draws:
    """A run of NUTS, in the parts that `arviz.from_dict` takes. Each array of draws begins with chain and draw.

    Attributes:
        posterior: `grade` is each ungraded submission's true grade, on the teacher's scale. The others are the
            paper's variables, for marks that are put on 0 to 10: `s`, `b` and `sigma2` of `pg1`, and `s`, `mu`,
            `sigma` and `rho` of `bivariate`.
        log_likelihood: `mark`: the log-density of each review, on its own scale.
        observed_data: `mark`: each review's grade.
        sample_stats: `lp`, `energy`, `acceptance_rate`, `n_steps`, `tree_depth` and `diverging`.
        coords: The labels along each axis: `submission`, `grader`, `pair` and `review`.
        dims: The axis of each variable that has one.
        reviews: `assignment, submission, grader, grade`. Its index is the axis `review`.
        messages: The notes, skipped rows and warnings, those on convergence too.
    """

    posterior: dict[str, NDArray[np.float64]]
    log_likelihood: dict[str, NDArray[np.float64]]
    observed_data: dict[str, NDArray[np.float64]]
    sample_stats: dict[str, NDArray[Any]]
    coords: dict[str, list[str] | list[int]]
    dims: dict[str, list[str]]
    reviews: pd.DataFrame
    messages: tuple[Message, ...]

    def to_arviz(self) -> Any:
        """An `InferenceData`, or from ArviZ 1 on a `DataTree`. It needs the package `arviz`."""
        arviz = importlib.import_module("arviz")
        groups = {
            "posterior": self.posterior,
            "log_likelihood": self.log_likelihood,
            "observed_data": self.observed_data,
            "sample_stats": self.sample_stats,
        }
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(**groups, coords=self.coords, dims=self.dims)
        return arviz.from_dict(groups, coords=self.coords, dims=self.dims)

    def __repr__(self) -> str:
        chains, count, reviews = self.log_likelihood[OBSERVED].shape
        return f"<gradus.Draws: {chains} chains of {count} draws of {', '.join(self.posterior)}; {reviews} reviews>"


def draws(
    reviews: Tables | Records,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    model: str = "pg1",
    seed: int = 1,
    *,
    chains: int | None = None,
    warmup: int | None = None,
    draws: int | None = None,
    target_accept: float | None = None,
    count_self_reviews: bool = False,
) -> Draws:
    """Sample a Bayesian model, and keep every draw. Chains that have not converged give a warning.

    The draws are the model's own posterior. The intervals of `grade` are wider, by the teacher's scatter about it.

    Args:
        reviews: As for `grade`.
        teacher: As for `grade`.
        scale: As for `grade`.
        model: `pg1`, `bivariate` or `bivariate-pooled`.
        seed: Of the chains.
        chains: By default 4.
        warmup: The iterations of each chain that are not kept. By default 1,000 for `pg1`, and 500 for the others.
        draws: The draws of each chain, with the same defaults. Chains, draws and reviews may multiply to 400 million.
        target_accept: The mean acceptance that the step size is tuned to. Raise it against divergences.
        count_self_reviews: As for `grade`.

    Raises:
        InputError: It names each faulty row, and the remedy.
        GradusError: The sampler broke down.
    """
    records = as_records(reviews, teacher, scale)
    options = model_options(model, author_history=False, count_self_reviews=count_self_reviews)
    sampling = {"chains": chains, "warmup": warmup, "draws": draws, "target_accept": target_accept}
    with records._inputs.raising():
        found = records._class.draws(options, seed, sampling)
    about_run = records._inputs.messages(found["messages"])
    warn_of(about_run)

    observed = to_frame(found["reviews"])
    coords: dict[str, list[str] | list[int]] = {REVIEW_AXIS: list(range(len(observed)))}
    dims = {OBSERVED: [REVIEW_AXIS]}
    for variable in found["variables"]:
        if variable["axis"] is not None:
            axis, labels = variable["axis"]
            coords[axis] = labels
            dims[variable["name"]] = [axis]
    return Draws(
        posterior={variable["name"]: variable["draws"] for variable in found["variables"]},
        log_likelihood={OBSERVED: found["log_likelihood"]},
        observed_data={OBSERVED: observed["grade"].to_numpy()},
        sample_stats=found["sample_stats"],
        coords=coords,
        dims=dims,
        reviews=observed,
        messages=records.messages + about_run,
    )
