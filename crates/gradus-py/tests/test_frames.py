"""Frames as people have them, and what is said about them."""

import pickle

import numpy as np
import pandas as pd
import pytest

import gradus


def reviews(**changed):
    columns = {"submission": ["a", "a", "b", "b"], "grader": ["x", "y", "x", "y"], "grade": [7.1, 8, 4, 5]}
    return pd.DataFrame(columns | changed)


def means(frame, teacher=None):
    grades = gradus.grade(frame, teacher, (0, 10), "mean").grades
    return dict(zip(grades["submission"], grades["grade"], strict=True))


def test_ids_stay_text():
    assert set(means(reviews(submission=["007", "007", "7", "7"]))) == {"007", "7"}
    for odd in ["NA", "nan", "=1+1", "-5", "1e3", 'Núñez, "J"; 李']:
        assert set(means(reviews(submission=[odd, odd, "b", "b"]))) == {odd, "b"}


def test_a_number_is_the_same_id_as_an_int_and_as_a_float():
    teacher = pd.DataFrame({"submission": [1.0], "grade": [2]})
    assert means(reviews(submission=[1, 1, 2**60 + 1, 2**60 + 1]), teacher) == {"1": 2, str(2**60 + 1): 4.5}


def test_an_id_that_a_float_has_rounded_is_refused():
    with pytest.raises(gradus.InputError, match="may be several people"):
        means(reviews(submission=[1.0, 1.0, 2.0**60, 2.0**60]))


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64", "Float32", "object", "string", "category"])
def test_a_missing_value_is_no_grade(dtype):
    frame = reviews(grade=pd.Series([7.1, None, 0, 5], dtype=object).astype(dtype))
    with pytest.warns(gradus.GradusWarning, match=r"not used: 1\n<reviews>, row 3 \(index 1\)"):
        assert means(frame) == {"a": 7.1, "b": 2.5}


def test_work_with_no_grade_has_nan_and_numbers_have_their_types():
    with pytest.warns(gradus.GradusWarning):
        grades = gradus.grade(reviews(grade=[7, 8, pd.NA, np.nan]), scale=(0, 10)).grades
    assert list(grades["source"]) == ["model", "none"]
    assert list(grades["grade"].isna()) == [False, True]
    assert (grades["grade"].dtype, grades["reviews"].dtype) == (np.float64, np.int64)


def test_ids_may_stand_in_the_index_and_the_frame_is_left_as_it_was():
    frame = reviews().set_index(["submission", "grader"])
    before = frame.copy()
    assert means(frame) == means(reviews()) == means(reviews().set_index("submission", drop=False))
    pd.testing.assert_frame_equal(frame, before)


def test_of_two_reviews_by_one_grader_the_later_counts():
    times = pd.to_datetime(["2027-01-02 10:00", "2027-01-01 10:00", None, None], utc=True)
    with pytest.warns(gradus.GradusWarning, match="index 1"):
        assert means(reviews(grader=["x", "x", "x", "y"], time=times))["a"] == 7.1


def test_an_error_names_the_row_its_label_and_the_remedy():
    frame = reviews(grade=[7, 85, 4, 5]).set_axis(["p", "q", "r", "s"])
    with pytest.raises(ValueError, match=r"<reviews>, row 3 \(index q\).*85.*scale=\(min, max\)") as raised:
        means(frame)
    # As `multiprocessing` passes it on.
    error = pickle.loads(pickle.dumps(raised.value))
    assert [(message.source, message.row, message.index) for message in error.messages] == [("<reviews>", 3, "q")]


def test_an_error_names_which_of_several_frames_it_is_in():
    with pytest.raises(gradus.InputError, match=r"<reviews\[1\]>, row 5 \(index 3\)"):
        means([reviews(), reviews(submission=["c", "c", "d", "d"], grade=[1, 2, 3, np.inf])])


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(gradus.GradusWarning, match="scale=") as caught:
        results = gradus.grade(reviews())
    assert {warning.filename for warning in caught} == {__file__}
    assert "warning" in {message.severity for message in results.messages}


def test_columns_can_be_named_and_a_file_keeps_its_own_rows(tmp_path):
    renamed = reviews().set_axis(["Wer", "Von", "Wert"], axis="columns")
    renamed.to_csv(tmp_path / "week.csv", sep=";", decimal=",", index=False)
    columns = {"submission": "Wer", "grader": "Von", "grade": "Wert"}
    assert means(gradus.read(tmp_path / "week.csv", scale=(0, 10), columns=columns)) == means(reviews())
    with pytest.raises(gradus.InputError, match=r"week.csv, row 2: "):
        gradus.read(tmp_path / "week.csv", scale=(0, 5), columns=columns)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"model": "best"}, "`median`"),
        ({"scale": "05"}, "as in"),
        ({"scale": 10}, "as in"),
        ({"scale": (10, 0)}, "scale"),
        ({"seed": -1}, "from 0 up"),
        ({"step": 0}, "step"),
        ({"step": float("nan")}, "step"),
        ({"reviews": []}, "no reviews"),
        ({"reviews": pd.DataFrame()}, "<reviews>"),
        ({"reviews": reviews()[:0]}, "no "),
        ({"reviews": "missing.csv"}, "check the path"),
    ],
)
def test_a_wrong_call_is_an_input_error(arguments, words):
    with pytest.raises(gradus.InputError, match=words):
        gradus.grade(**({"reviews": reviews(), "scale": (0, 10)} | arguments))


def test_unknown_work_and_types_are_refused():
    results = gradus.grade(reviews(), scale=(0, 10))
    with pytest.raises(gradus.InputError, match="such as `a`"):
        results.explain("z")
    with pytest.raises(gradus.InputError, match="no assignment `z`"):
        results.next(assignment="z")
    with pytest.raises(TypeError, match="DataFrame or a path"):
        gradus.grade({"grade": [1]})
