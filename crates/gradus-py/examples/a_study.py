"""A small study: grade a class, test the grades, try a method of your own, and look at the graders.

    python a_study.py [FIGURE]

It needs matplotlib and ArviZ. The class is invented, so the truth is known. For your own, use `gradus.read`.
"""

import sys
from pathlib import Path

import arviz
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

import gradus

SCALE = (0, 10)
KEY = ["assignment", "submission"]
BLUE = "#005a8d"


def mean_plus_offset(reviews: pd.DataFrame, splits: pd.DataFrame) -> pd.DataFrame:
    """A new method: the peers' mean, moved by the teacher's mean distance from it in the other folds."""
    peer_means = reviews.groupby(KEY)["grade"].mean().rename("peer_mean")
    cases = splits.join(peer_means, on=KEY)
    predicted = []
    for fold, hidden in cases.groupby("fold"):
        shown = cases[cases["fold"] != fold]
        offset = (shown["teacher"] - shown["peer_mean"]).mean()
        predicted.append(hidden.assign(model="mean + offset", grade=hidden["peer_mean"] + offset))
    return pd.concat(predicted)


def plot_against_truth(axes: Axes, table: pd.DataFrame, title: str) -> None:
    """Draw each `estimate`, with its interval from `low` to `high`, against its `truth`."""
    held = table["truth"].between(table["low"], table["high"]).mean()
    axes.vlines(table["truth"], table["low"], table["high"], color=BLUE, alpha=0.25)
    axes.plot(table["truth"], table["estimate"], ".", color=BLUE)
    axes.axline((0, 0), slope=1, color="grey", linewidth=1)
    axes.set(title=f"{title}: 90% intervals hold {held:.0%}", xlabel="true, in points", ylabel="estimated")


def plot_errors(axes: Axes, predictions: pd.DataFrame) -> None:
    """Draw each model's error on the grades that it was not shown."""
    squared_errors = (predictions["grade"] - predictions["teacher"]) ** 2
    rmse = (squared_errors.groupby(predictions["model"]).mean() ** 0.5).sort_values(ascending=False)
    axes.bar_label(axes.barh(rmse.index, rmse, color=BLUE), fmt="%.2f", padding=3)
    axes.margins(x=0.15)
    axes.set(title="Held-out error, on the same folds", xlabel="RMSE, in points")


def plot_draws(axes: Axes, posterior: gradus.Draws, truth: pd.DataFrame) -> None:
    """Draw the posterior of one submission's grade."""
    grades = posterior.to_arviz().posterior["grade"]
    submission = str(grades["submission"].values[0])
    true_grade = truth.set_index("submission")["grade"][submission]
    axes.hist(grades.sel(submission=submission).values.ravel(), bins=40, color=BLUE)
    axes.axvline(true_grade, color="darkorange", label="true grade")
    axes.legend()
    axes.set(title=f"Posterior of {submission}, by PG1-bias", xlabel="grade", ylabel="draws")


def main(figure_path: Path) -> None:
    """Run the study, print its tables, and save its figure."""
    invented = gradus.simulate(students=120, reviews=5, known=40)
    records = gradus.read(invented.reviews, invented.teacher, SCALE)

    results = gradus.grade(records)
    print(results, end="\n\n")
    print(results.next(3)[["submission", "reason"]].to_string(index=False), end="\n\n")
    print(results.agreement.round(2).to_string(index=False), end="\n\n")

    evaluation = gradus.evaluate(records, models=["pg1", "median"])
    splits = evaluation.predictions.query("model == 'mean'")[[*KEY, "fold", "teacher"]]
    predictions = pd.concat([evaluation.predictions, mean_plus_offset(invented.reviews, splits)], ignore_index=True)

    posterior = gradus.draws(records, model="pg1")
    print(arviz.summary(posterior.to_arviz(), var_names=["sigma2"]))

    grades = results.grades.query("source == 'model'").rename(columns={"grade": "estimate"})
    grades = grades.merge(invented.truth.rename(columns={"grade": "truth"}), on=KEY)
    # Biases are in percent of the scale.
    biases = results.graders.set_index("grader")[["bias", "bias_low", "bias_high"]] * (SCALE[1] - SCALE[0]) / 100
    biases = biases.set_axis(["estimate", "low", "high"], axis="columns")
    biases["truth"] = invented.graders.set_index("grader")["bias"]

    figure, panels = plt.subplots(2, 2, figsize=(10, 7.5), layout="constrained")
    plot_against_truth(panels[0, 0], grades, "Grades")
    plot_against_truth(panels[0, 1], biases, "Graders' biases")
    plot_errors(panels[1, 0], predictions)
    plot_draws(panels[1, 1], posterior, invented.truth)
    figure.savefig(figure_path)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "study.png"))
