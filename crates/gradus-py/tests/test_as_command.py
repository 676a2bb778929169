"""The package gives what the command gives."""

import pandas as pd
import pytest

import gradus


@pytest.mark.filterwarnings("ignore::gradus.GradusWarning")
@pytest.mark.parametrize("model", ["auto", "pg1", "paas", "median"])
def test_grades(invented, files, assert_as_command, model):
    results = gradus.grade(invented.reviews, invented.teacher, (0, 10), model, seed=7)
    assert_as_command(results.grades, f"grade {files} --model {model} --seed 7")


def test_the_other_tables(invented, files, assert_as_command):
    records = gradus.read(invented.reviews, invented.teacher, (0, 10))
    results = gradus.grade(records, step=0.5, letters="A=7,B=4,F=0")
    assert_as_command(results.grades, f"grade {files} --step 0.5 --letters A=7,B=4,F=0")
    assert_as_command(records.reviews, f"import {files}")
    assert_as_command(results.graders, f"grade {files} --out out", "out/graders.csv")
    assert_as_command(results.agreement, f"agreement {files}")
    assert_as_command(gradus.next(records, count=5, policy="random"), f"next {files} --count 5 --policy random")


def test_an_explanation(invented, files, command, assert_as_command):
    submission = invented.truth["submission"].iloc[-1]
    explanation = gradus.explain(submission, invented.reviews, invented.teacher, (0, 10))
    assert explanation.text == command(f"explain {submission} {files}").stdout
    assert_as_command(explanation.parts, f"explain {submission} {files}")


def test_a_simulation(assert_as_command):
    invented = gradus.simulate(12, 3, known=4, population="paas", seed=2)
    line = "simulate --students 12 --reviews 3 --known 4 --from paas --seed 2 --out class"
    assert_as_command(invented.reviews, line, "class/reviews.csv")
    assert_as_command(invented.teacher, line, "class/teacher.csv")
    assert len(invented.truth) == len(invented.graders) == 12


def test_published_grades_stay_when_the_teacher_grades_more(invented):
    records = gradus.read(invented.reviews, invented.teacher, (0, 10))
    first = gradus.grade(records).grades
    second = gradus.grade(gradus.read(invented.reviews, scale=(0, 10), published=first), invented.truth[:20]).grades
    assert list(second["source"]) == ["teacher"] * 20 + ["published"] * 20
    pd.testing.assert_series_equal(second["grade"][20:], first["grade"][20:])
    assert not gradus.grade(records, invented.truth[:20]).grades["grade"][20:].equals(first["grade"][20:])


def test_a_workbook_is_read_in_a_process_that_imports_nothing_of_the_folders(files, command, tmp_path, monkeypatch):
    assert command(f"grade {files} --xlsx grades.xlsx").returncode == 0
    for module in ["gradus", "_native", "pathlib"]:
        (tmp_path / f"{module}.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    records = gradus.read("reviews.csv", scale=(0, 10), published="grades.xlsx")
    assert set(gradus.grade(records).grades["source"]) == {"published"}


def test_the_command_has_its_help_and_its_exit_statuses(command):
    bare = command("")
    assert bare.returncode == 2
    assert "Usage: gradus" in bare.stderr
    assert command("--version").stdout == f"gradus {gradus.__version__}\n"
    missing = command("grade missing.csv")
    assert missing.returncode == 2
    assert missing.stderr.startswith("error: missing.csv")
