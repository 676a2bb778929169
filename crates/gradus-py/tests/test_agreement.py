"""ICC and Krippendorff's alpha, against pingouin and the krippendorff package."""

import krippendorff
import numpy as np
import pandas as pd
import pingouin
import pytest

import gradus

ICCS = ["ICC(1,1)", "ICC(A,1)", "ICC(C,1)", "ICC(1,k)", "ICC(A,k)", "ICC(C,k)"]
LEVELS = ["interval", "ordinal", "nominal"]

# Where few raters mark everything, many submissions have the same reviews, as a group's members do.
pytestmark = pytest.mark.filterwarnings("ignore::gradus.GradusWarning")


def marks(seed, raters, submissions):
    """Whole marks on 0 to 10, a row for each rater."""
    rng = np.random.default_rng(seed)
    exact = rng.normal(5, 2, submissions) + rng.normal(0, 1, (raters, 1)) + rng.normal(0, 1, (raters, submissions))
    return exact.round().clip(0, 10)


def as_reviews(table):
    raters, submissions = np.nonzero(~np.isnan(table))
    columns = {"submission": submissions, "grader": [f"g{rater}" for rater in raters]}
    return pd.DataFrame(columns | {"grade": table[raters, submissions]})


def agreement(reviews, teacher=None, raters="peers"):
    table = gradus.grade(reviews, teacher, (0, 10)).agreement
    return table[table["raters"] == raters].set_index("measure")


def by_pingouin(reviews, monkeypatch):
    monkeypatch.setitem(pingouin.options, "round.column.CI95", None)
    table = pingouin.intraclass_corr(reviews, targets="submission", raters="grader", ratings="grade")
    return {row.Type: [row.ICC, *row.CI95] for row in table.itertuples()}


def with_interval(table, measure):
    return list(table.loc[measure, ["value", "low_95", "high_95"]])


@pytest.mark.parametrize(("seed", "raters", "submissions"), [(1, 2, 12), (2, 4, 6), (3, 5, 60), (4, 3, 2500)])
def test_all_six_iccs_where_every_rater_marks_everything(seed, raters, submissions, monkeypatch):
    reviews = as_reviews(marks(seed, raters, submissions))
    found = agreement(reviews)
    expected = by_pingouin(reviews, monkeypatch)
    for measure in ICCS:
        assert with_interval(found, measure) == pytest.approx(expected[measure], abs=1e-5), measure


def test_peers_who_differ_have_only_the_one_way_iccs(invented, monkeypatch):
    found = agreement(invented.reviews)
    numbered = invented.reviews.assign(grader=invented.reviews.groupby("submission").cumcount())
    expected = by_pingouin(numbered, monkeypatch)
    assert [measure for measure in ICCS if measure in found.index] == ["ICC(1,1)", "ICC(1,k)"]
    for measure in ["ICC(1,1)", "ICC(1,k)"]:
        assert with_interval(found, measure) == pytest.approx(expected[measure], abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_with_missing_marks(seed):
    table = marks(seed, raters=6, submissions=30)
    table[np.random.default_rng(seed).random(table.shape) < 0.5] = np.nan
    found = agreement(as_reviews(table))
    for level in LEVELS:
        expected = krippendorff.alpha(table, level_of_measurement=level)
        assert found.loc[f"alpha-{level}", "value"] == pytest.approx(expected, abs=1e-8), level


@pytest.mark.parametrize("level", ["interval", "nominal"])
def test_alphas_interval_is_the_jackknifes(level):
    table = marks(6, raters=3, submissions=11)
    without_each = [krippendorff.alpha(np.delete(table, i, axis=1), level_of_measurement=level) for i in range(11)]
    t_with_10_degrees_of_freedom = 2.228138852
    margin = t_with_10_degrees_of_freedom * np.sqrt(10 * np.var(np.log1p(-np.array(without_each))))
    value, low, high = with_interval(agreement(as_reviews(table)), f"alpha-{level}")
    assert [low, high] == pytest.approx(1 - (1 - value) * np.exp([margin, -margin]), abs=1e-6)


def test_the_teacher_is_compared_with_held_out_grades(invented, monkeypatch):
    predictions = gradus.evaluate(invented.reviews, invented.teacher, (0, 10), models=[]).predictions
    for model, raters in [("auto", "teacher-model"), ("mean", "teacher-mean")]:
        pairs = predictions[predictions["model"] == model].rename(columns={"grade": "other"})
        long = pairs.melt("submission", ["teacher", "other"], var_name="grader", value_name="grade")
        found = agreement(invented.reviews, invented.teacher, raters)
        assert with_interval(found, "ICC(A,1)") == pytest.approx(by_pingouin(long, monkeypatch)["ICC(A,1)"], abs=1e-5)
