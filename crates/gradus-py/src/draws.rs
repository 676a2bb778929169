//! A Bayesian model's draws, as NumPy arrays.

use bayes_core::Transition;
use gradus_grade::{DrawnVariable, Draws, Sampling};
use gradus_io::class_table;
use numpy::{Element, IntoPyArray, PyArray2, PyArray3, PyArrayDyn};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::message::{Message, messages};

/// For how long to sample. `None` is the model's own default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SamplingOptions {
    chains: Option<usize>,
    warmup: Option<usize>,
    draws: Option<usize>,
    target_accept: Option<f64>,
}

impl From<SamplingOptions> for Sampling {
    fn from(options: SamplingOptions) -> Self {
        let mut sampling = Self::default();
        sampling.chains = options.chains;
        sampling.warmup = options.warmup;
        sampling.draws = options.draws;
        sampling.target_accept = options.target_accept;
        sampling
    }
}

#[derive(IntoPyObject)]
pub struct NamedDraws<'py> {
    variables: Vec<Variable<'py>>,
    log_likelihood: Bound<'py, PyArray3<f64>>,
    sample_stats: SampleStats<'py>,
    reviews: Columns,
    messages: Vec<Message>,
}

#[derive(IntoPyObject)]
struct Variable<'py> {
    name: String,
    axis: Option<(&'static str, Vec<String>)>,
    draws: Bound<'py, PyArrayDyn<f64>>,
}

/// Each is chain × draw, under the name that ArviZ looks for.
#[derive(IntoPyObject)]
struct SampleStats<'py> {
    lp: Bound<'py, PyArray2<f64>>,
    energy: Bound<'py, PyArray2<f64>>,
    acceptance_rate: Bound<'py, PyArray2<f64>>,
    n_steps: Bound<'py, PyArray2<u32>>,
    tree_depth: Bound<'py, PyArray2<u32>>,
    diverging: Bound<'py, PyArray2<bool>>,
}

impl<'py> NamedDraws<'py> {
    /// The large arrays are handed over, and not copied.
    pub fn new(py: Python<'py>, draws: Draws) -> PyResult<Self> {
        let variable = |DrawnVariable { name, axis, draws, .. }| Variable { name, axis, draws: draws.into_pyarray(py) };
        let chains = &draws.transitions;
        let sample_stats = SampleStats {
            lp: statistic(py, chains, |transition| transition.log_density)?,
            energy: statistic(py, chains, |transition| transition.energy)?,
            acceptance_rate: statistic(py, chains, |transition| transition.accept)?,
            n_steps: statistic(py, chains, |transition| transition.steps)?,
            tree_depth: statistic(py, chains, |transition| transition.depth)?,
            diverging: statistic(py, chains, |transition| transition.divergent)?,
        };
        Ok(Self {
            variables: draws.variables.into_iter().map(variable).collect(),
            log_likelihood: draws.log_likelihood.into_pyarray(py),
            sample_stats,
            reviews: class_table(&draws.class).into(),
            messages: messages(&draws.diagnostics),
        })
    }
}

fn statistic<'py, T: Element>(
    py: Python<'py>,
    chains: &[Vec<Transition>],
    value: fn(&Transition) -> T,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    let values: Vec<Vec<T>> = chains.iter().map(|chain| chain.iter().map(value).collect()).collect();
    Ok(PyArray2::from_vec2(py, &values)?)
}
