"""The essay scorer."""

import random

import pandas as pd
import pytest

import gradus

WORDS = ["river", "rain", "cloud", "ocean", "vapour", "valley", "glacier", "stream", "flood", "soil", "lake", "snow"]
MATERIAL = pd.Series([f"The {first} feeds the {second}." for first, second in zip(WORDS, WORDS[3:], strict=False)])

# On these essays no scorer beats the word count, and each is told so.
pytestmark = pytest.mark.filterwarnings("ignore::gradus.GradusWarning")


@pytest.fixture
def essays():
    """Forty essays, of which the longer are the better."""
    rng = random.Random(1)

    def text(grade):
        sentences = ["The {} is in the {} of the {}.".format(*rng.sample(WORDS, 3)) for _ in range(2 * grade)]
        return "\n".join(sentences)

    grades = [2 + number % 5 for number in range(40)]
    return pd.DataFrame({"id": [f"{n:03}" for n in range(40)], "text": map(text, grades), "grade": grades})


@pytest.mark.parametrize("method", ["auto", "lsa"])
def test_essays_get_the_commands_grades(essays, assert_as_command, tmp_path, method):
    scored = essays[:30]
    others = essays[30:].drop(columns="grade")
    scored.to_csv(tmp_path / "scored.csv", index=False)
    others.to_csv(tmp_path / "others.csv", index=False)
    (tmp_path / "material.txt").write_text("\n\n".join(MATERIAL))
    results = gradus.grade_essays(others, scored, method=method, material=MATERIAL)
    line = f"essays grade others.csv --scored scored.csv --method {method} --material material.txt"
    assert_as_command(results.grades, line)
    assert list(results.predictions["teacher"]) == list(scored["grade"])


def test_a_saved_scorer_grades_late_work_alike(essays, tmp_path):
    others = essays[30:].drop(columns="grade")
    first = gradus.grade_essays(others, essays[:30])
    first.save_scorer(tmp_path / "scorer.json")
    late = gradus.grade_essays(others, scorer=tmp_path / "scorer.json")
    assert list(late.grades["grade"]) == list(first.grades["grade"])
    with pytest.raises(gradus.InputError, match="its own method"):
        gradus.grade_essays(others, scorer=tmp_path / "scorer.json", step=2)


def test_few_scored_essays_give_a_warning_and_the_queue_can_be_given_back(essays):
    texts = essays.drop(columns="grade")
    scored = essays[:12].drop(columns="text")
    with pytest.warns(gradus.GradusWarning):
        queue = gradus.grade_essays(texts, scored).next(12)
    queue["grade"] = queue["id"].map(essays.set_index("id")["grade"])
    assert (gradus.grade_essays(texts, [scored, queue]).grades["source"] == "teacher").sum() == 24


def test_wrong_calls_are_refused(essays):
    with pytest.raises(gradus.InputError, match="scored="):
        gradus.grade_essays(essays)
    with pytest.raises(gradus.InputError, match="takes no encoder"):
        gradus.grade_essays(essays[30:], essays[:30], method="lsa", encoder="no/model")
