"""The draws, as ArviZ takes them."""

import arviz
import numpy as np
import pytest
from scipy import stats

import gradus


def test_the_log_likelihood_is_that_of_the_named_draws(invented):
    teacher = invented.teacher.assign(grade=invented.teacher["grade"] * 10)
    draws = gradus.draws(gradus.read(invented.reviews, teacher, (0, 10), teacher_scale=(0, 100)))
    data = draws.to_arviz()
    review = draws.reviews[draws.reviews["submission"] == invented.truth["submission"].iloc[-1]].iloc[1]
    own = data.posterior.sel(submission=review["submission"], grader=review["grader"])

    expected = stats.norm.logpdf(review["grade"], own["s"] + own["b"], np.sqrt(own["sigma2"]))
    np.testing.assert_allclose(data.log_likelihood["mark"].sel(review=review.name), expected)
    np.testing.assert_allclose(own["grade"], 10 * own["s"])
    assert list(data.posterior["submission"].values) == list(invented.truth["submission"][14:])
    assert dict(data.sample_stats["diverging"].sizes) == {"chain": 4, "draw": 1000}
    assert float(arviz.rhat(data)["b"].max()) < 1.01


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_arviz_computes_leave_one_out(invented):
    draws = gradus.draws(invented.reviews, invented.teacher, (0, 10))
    within_sample = np.log(np.exp(draws.log_likelihood["mark"]).mean(axis=(0, 1)))
    held_out = arviz.loo(draws.to_arviz(), pointwise=True)
    pointwise = held_out.loo_i if arviz.__version__.startswith("0.") else held_out.elpd_i
    assert pointwise.dims == ("review",)
    assert (pointwise.values < within_sample).all()


def test_bivariate_has_the_teacher_among_its_graders_and_warns(invented):
    with pytest.warns(gradus.GradusWarning) as caught:
        draws = gradus.draws(invented.reviews, invented.teacher, (0, 10), "bivariate", chains=2, warmup=50, draws=20)
    posterior = draws.to_arviz().posterior
    assert posterior["mu"].sel(grader="teacher").shape == (2, 20)
    assert posterior["rho"].dims == ("chain", "draw", "pair")
    said = " ".join(str(warning.message) for warning in caught)
    assert "leave-one-out is not valid" in said
    assert "R-hat" in said


def test_a_class_that_the_teacher_has_graded_whole_still_has_its_biases(invented):
    assert gradus.draws(invented.reviews, invented.truth, (0, 10)).to_arviz().posterior["b"].shape == (4, 1000, 40)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "auto"}, "`pg1`"),
        ({"draws": 10**9}, "take fewer"),
        ({"chains": 0}, "chain"),
        ({"target_accept": 2}, "accept"),
    ],
)
def test_what_cannot_be_sampled_is_refused(invented, options, words):
    with pytest.raises(gradus.InputError, match=words):
        gradus.draws(invented.reviews, invented.teacher, (0, 10), **options)
