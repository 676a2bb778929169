"""Held-out predictions, on gradus's folds and on the user's."""

import numpy as np
import pandas as pd
import pytest

import gradus


def evaluate(invented, teacher=None, **options):
    teacher = invented.teacher if teacher is None else teacher
    return gradus.evaluate(invented.reviews, teacher, (0, 10), **({"models": []} | options))


def folds(invented, names):
    return invented.teacher[["assignment", "submission"]].assign(fold=np.resize(names, len(invented.teacher)))


def test_the_scores_are_those_of_the_predictions(invented):
    evaluation = evaluate(invented, models=["median"])
    assert list(evaluation.scores["model"]) == ["auto", "mean", "median"]
    for score in evaluation.scores.itertuples():
        rows = evaluation.predictions[evaluation.predictions["model"] == score.model]
        assert list(rows["teacher"]) == list(invented.teacher["grade"])
        assert score.rmse == pytest.approx(np.sqrt(np.mean((rows["grade"] - rows["teacher"]) ** 2)))
        assert score.coverage == pytest.approx(rows["teacher"].between(rows["low"], rows["high"]).mean())


def test_a_prediction_is_the_grade_given_without_its_fold(invented):
    own = folds(invented, ["red", "green", "blue"])
    predictions = evaluate(invented, folds=own).predictions.query("model == 'auto'")
    assert list(predictions["fold"]) == list(own["fold"])
    for name, hidden in predictions.groupby("fold"):
        grades = gradus.grade(invented.reviews, invented.teacher[own["fold"] != name], (0, 10)).grades
        expected = grades.set_index("submission").loc[hidden["submission"], ["grade", "low", "high"]]
        np.testing.assert_allclose(hidden[["grade", "low", "high"]], expected, atol=1e-8)


def test_the_predictions_can_be_given_back_as_the_folds(invented):
    first = evaluate(invented, seed=3)
    pd.testing.assert_frame_equal(evaluate(invented, folds=first.predictions).predictions, first.predictions)


def test_more_than_ten_folds_and_a_single_test_set(invented):
    assert evaluate(invented, folds=folds(invented, range(14))).predictions["fold"].nunique() == 14
    split = evaluate(invented, folds=folds(invented, [1, np.nan]))
    assert list(split.scores["n"]) == [7, 7]
    assert set(split.predictions["fold"]) == {"1"}
    assert "shown to every fit: 7" in repr(split)


def test_wrong_folds_are_refused_with_their_row(invented):
    own = folds(invented, [1, 2])
    with pytest.raises(gradus.InputError, match=r"<folds>, row 16 \(index 0\).*`1` and `9`"):
        evaluate(invented, folds=pd.concat([own, own[:1].assign(fold=9)]))
    with pytest.raises(gradus.InputError, match=r"row 2.*no submission of `nobody`"):
        evaluate(invented, folds=own[:1].assign(submission="nobody"))
    with pytest.raises(gradus.InputError, match="no reviewed work that you have graded"):
        evaluate(invented, folds=invented.truth[20:].assign(fold=1))


def test_the_command_takes_the_same_folds(invented, files, assert_as_command, tmp_path):
    own = folds(invented, ["a", "b"])
    own.to_csv(tmp_path / "folds.csv", index=False)
    evaluation = evaluate(invented, folds=own, models=None)
    assert_as_command(evaluation.scores, f"evaluate {files} --folds folds.csv")
    assert_as_command(evaluation.predictions, f"evaluate {files} --folds folds.csv --predictions p.csv", "p.csv")
