//! Seven models of counts and categories.

use anyhow::Result;
use bayes_core::{Matrix, Model, Name};
use ndarray::{Array1, Array2, Axis, stack};

use crate::data::Data;

/// What is added to a kernel matrix's diagonal, so that rounding leaves it positive definite.
const JITTER: f64 = 1e-10;

/// Logistic regression of whether a household changed wells.
pub(crate) fn wells(data: &Data) -> Result<Model> {
    let column = |key: &str| data.vector(key).map(Array1::from);
    let distance = column("dist")? / 100.0;
    let arsenic = column("arsenic")?;
    let predictors = stack![Axis(1), distance, arsenic, &distance * &arsenic, column("educ")? / 4.0, column("assoc")?];
    let switched = data.vector("switched")?;
    Ok(Model::build(|m| {
        let alpha = m.real("alpha");
        let beta = m.real(("beta", predictors.ncols()));
        m.normal(alpha, 0.0, 5.0);
        m.normal(beta, 0.0, 2.5);
        m.bernoulli_logit(&switched, alpha + beta.premultiply(predictors.view()));
    })?)
}

/// How many seeds germinate on each plate, with an effect for each plate.
pub(crate) fn seeds(data: &Data) -> Result<Model> {
    let variety = Array1::from(data.vector("variety")?);
    let extract = Array1::from(data.vector("extract")?);
    let predictors = stack![Axis(1), Array1::ones(variety.len()), variety, extract, &variety * &extract];
    let sown = data.vector("sown")?;
    let grown = data.vector("grown")?;
    Ok(Model::build(|m| {
        let beta = m.real(("beta", predictors.ncols()));
        let sigma = m.positive("sigma");
        let raw = m.real(Name::unreported(("t", sown.len())));
        m.normal(beta, 0.0, 2.5);
        m.normal(sigma, 0.0, 1.0);
        m.normal(raw, 0.0, 1.0);
        m.binomial_logit(&grown, &sown, beta.premultiply(predictors.view()) + sigma * raw);
        m.report("u", sigma * raw);
    })?)
}

/// Negative binomial counts of seizures at each visit, with an effect for each patient.
pub(crate) fn epilepsy(data: &Data) -> Result<Model> {
    let seizures = data.matrix("y")?;
    let (patient_count, visits) = seizures.dim();
    let (base, age, treated) = (data.vector("base")?, data.vector("age")?, data.vector("treated")?);
    let row = |((patient, visit), _): ((usize, usize), &f64)| {
        let rate = (base[patient] / 4.0).ln();
        [1.0, rate, treated[patient], rate * treated[patient], age[patient].ln(), f64::from(visit + 1 == visits)]
    };
    let predictors = Array2::from(seizures.indexed_iter().map(row).collect::<Vec<_>>());
    let patients: Vec<usize> = seizures.indexed_iter().map(|((patient, _), _)| patient).collect();
    Ok(Model::build(|m| {
        let beta = m.real(("beta", predictors.ncols()));
        let sigma = m.positive("sigma");
        let phi = m.positive("phi");
        let raw = m.real(Name::unreported(("t", patient_count)));
        m.normal(beta, 0.0, 5.0);
        m.normal(sigma, 0.0, 1.0);
        m.gamma(phi, 2.0, 0.1);
        m.normal(raw, 0.0, 1.0);
        let ln_means = beta.premultiply(predictors.view()) + (sigma * raw).gather(&patients);
        m.negative_binomial_log(&seizures.flatten().to_vec(), ln_means, phi);
        m.report("u", sigma * raw);
    })?)
}

/// Poisson counts over a latent Gaussian process.
pub(crate) fn poisson_process(data: &Data) -> Result<Model> {
    let x = data.vector("x")?;
    let counts = data.vector("k")?;
    let squared_distances: Vec<f64> = x.iter().flat_map(|a| x.iter().map(move |b| (a - b).powi(2))).collect();
    Ok(Model::build(|m| {
        let rho = m.positive("rho");
        let alpha = m.positive("alpha");
        let raw = m.real(Name::unreported(("t", x.len())));
        let covariance = Matrix::from_rows(alpha.square() * (-0.5 / rho.square() * &squared_distances).exp());
        let ln_rates = covariance.add_diagonal(m.constant(&[JITTER])).cholesky().multiply(raw);
        m.gamma(rho, 25.0, 4.0);
        m.normal(alpha, 0.0, 2.0);
        m.normal(raw, 0.0, 1.0);
        m.poisson_log(&counts, ln_rates);
        m.report("f", ln_rates);
    })?)
}

/// Item response with a difficulty and a discrimination for each item.
pub(crate) fn item_response(data: &Data) -> Result<Model> {
    let answers = data.matrix("y")?;
    let (items, people): (Vec<usize>, Vec<usize>) = answers.indexed_iter().map(|(cell, _)| cell).unzip();
    Ok(Model::build(|m| {
        let mu_a = m.real("mu_a");
        let mu_b = m.real("mu_b");
        let sigma_a = m.positive("sigma_a");
        let sigma_b = m.positive("sigma_b");
        let raw = m.real(Name::unreported(("t", answers.nrows())));
        let difficulty = m.real(("b", answers.nrows()));
        let ability = m.real(("theta", answers.ncols()));
        let ln_discrimination = mu_a + sigma_a * raw;
        m.normal(mu_a, 0.0, 1.0);
        m.normal(mu_b, 0.0, 5.0);
        m.normal(sigma_a, 0.0, 1.0);
        m.normal(sigma_b, 0.0, 3.0);
        m.normal(raw, 0.0, 1.0);
        m.normal(difficulty, mu_b, sigma_b);
        m.normal(ability, 0.0, 1.0);
        let margins = ability.gather(&people) - difficulty.gather(&items);
        m.bernoulli_logit(&answers.flatten().to_vec(), ln_discrimination.exp().gather(&items) * margins);
        m.report("log_a", ln_discrimination);
    })?)
}

/// Ordered ratings with crossed effects of the text, the rater and the criterion.
pub(crate) fn rater_facets(data: &Data) -> Result<Model> {
    let (texts, raters, criteria) = (data.indices("text")?, data.indices("rater")?, data.indices("criterion")?);
    let (text_count, rater_count, criterion_count) = (data.count("S")?, data.count("R")?, data.count("C")?);
    let points = data.indices("points")?;
    Ok(Model::build(|m| {
        let cuts = m.ordered(("cut", 2));
        let sigma_quality = m.positive("sigma_quality");
        let sigma_severity = m.positive("sigma_severity");
        let difficulty = m.real(("difficulty", criterion_count));
        let raw_quality = m.real(Name::unreported(("t", text_count)));
        let raw_severity = m.real(Name::unreported(("v", rater_count)));
        let quality = sigma_quality * raw_quality;
        let severity = sigma_severity * raw_severity;
        m.normal(cuts, 0.0, 3.0);
        m.normal(sigma_quality, 0.0, 2.0);
        m.normal(sigma_severity, 0.0, 2.0);
        m.normal(difficulty, 0.0, 1.0);
        m.normal(raw_quality, 0.0, 1.0);
        m.normal(raw_severity, 0.0, 1.0);
        m.ordered_logit(
            &points,
            quality.gather(&texts) - severity.gather(&raters) - difficulty.gather(&criteria),
            cuts,
        );
        m.report("quality", quality);
        m.report("severity", severity);
    })?)
}

/// The shares of the parties in each group of voters, drawn around those of all voters.
pub(crate) fn party_by_ideology(data: &Data) -> Result<Model> {
    let (groups, parties) = (data.indices("ideology")?, data.indices("party")?);
    let (group_count, party_count) = (data.count("G")?, data.count("K")?);
    Ok(Model::build(|m| {
        let phi = m.simplex(("phi", party_count));
        let kappa = m.positive("kappa");
        let theta = m.simplex(("theta", group_count, party_count));
        m.dirichlet(phi, m.constant(&vec![2.0; party_count]));
        m.gamma(kappa, 2.0, 0.1);
        m.dirichlet(theta, kappa * phi);
        m.categorical(&parties, theta.rows(party_count).gather(&groups));
    })?)
}
