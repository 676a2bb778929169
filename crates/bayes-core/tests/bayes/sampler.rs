//! NUTS against closed forms, and what happens when a model misbehaves.

use std::sync::atomic::{AtomicUsize, Ordering};

use bayes_core::diagnostics::Summary;
use bayes_core::{DensityError, Error, Launch, LogDensity, Model, Nuts, Progress};

/// Asserts a mean and a standard deviation to within four Monte Carlo standard errors.
fn assert_moments(summary: Summary, mean: f64, sd: f64) {
    assert!((summary.mean - mean).abs() < 4.0 * summary.mcse_mean, "{summary:?} against mean {mean}");
    assert!((summary.sd - sd).abs() < 4.0 * summary.mcse_sd, "{summary:?} against sd {sd}");
}

/// A model whose exact moments are known, with scales from 10⁻³ to 10².
fn mixed_model() -> Model {
    Model::build(|m| {
        let x = m.real(("x", 3));
        m.normal(x, &[-3.0, 0.0, 500.0], &[1e-3, 1.0, 100.0]);
        m.normal(m.real("y"), x.at(1) * 2.0, 1.0);
        m.gamma(m.positive("g"), 3.0, 2.0);
        m.beta(m.interval("p", 0.0, 1.0), 2.0, 5.0);
        m.report("noisy", x.at(1) + m.noise(1));
    })
    .unwrap()
}

#[test]
fn draws_have_the_exact_moments_across_five_orders_of_scale() {
    let posterior = Nuts::new(4, 1000, 10_000).sample(&mixed_model(), 1).unwrap();
    assert!(posterior.health().is_good(), "{:?}", posterior.health());
    let assert_exact = |name: &str, mean: f64, variance: f64| {
        assert_moments(posterior.summary(name).unwrap(), mean, variance.sqrt());
    };
    assert_eq!(posterior.names(), ["x[1]", "x[2]", "x[3]", "y", "g", "p", "noisy"]);
    assert_exact("x[1]", -3.0, 1e-6);
    assert_exact("x[2]", 0.0, 1.0);
    assert_exact("x[3]", 500.0, 1e4);
    assert_exact("y", 0.0, 5.0);
    assert_exact("g", 1.5, 0.75);
    assert_exact("p", 2.0 / 7.0, 10.0 / 392.0);
    assert_exact("noisy", 0.0, 2.0);
}

#[test]
fn constraints_give_the_order_statistics_and_the_lkj_margins() {
    let model = Model::build(|m| {
        m.normal(m.ordered(("x", 2)), 0.0, 1.0);
        let factor = m.correlation_cholesky("L", 4);
        m.lkj_cholesky(factor, 2.0);
        let third_row = factor.entries().slice(8..12);
        let fourth_row = factor.entries().slice(12..16);
        m.report("correlation", (third_row * fourth_row).sum());
    })
    .unwrap();
    let posterior = Nuts::new(4, 500, 4000).sample(&model, 2).unwrap();
    let inverse_pi = std::f64::consts::FRAC_1_PI;
    assert_moments(posterior.summary("x[2]").unwrap(), inverse_pi.sqrt(), (1.0 - inverse_pi).sqrt());
    assert_moments(posterior.summary("correlation").unwrap(), 0.0, (1.0_f64 / 7.0).sqrt());
}

#[test]
fn the_step_size_is_tuned_to_the_target() {
    let model = Model::build(|m| m.student_t(m.real(("x", 50)), 8.0, 0.0, 3.0)).unwrap();
    for target in [0.7, 0.95] {
        let mut nuts = Nuts::default();
        nuts.target_accept = target;
        nuts.chains = 16;
        let posterior = nuts.sample(&model, 3).unwrap();
        let accept = posterior.transitions().iter().flatten().map(|transition| transition.accept).sum::<f64>() / 16e3;
        assert!((accept - target).abs() < 0.03, "{accept} against {target}");
    }
}

#[test]
fn threads_do_not_change_the_draws() {
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Nuts::new(3, 100, 50).sample(&mixed_model(), seed).unwrap().draws().to_owned())
    };
    assert_eq!(run(1, 7), run(3, 7));
    assert_ne!(run(1, 7), run(1, 8));
}

#[test]
fn running_summaries_equal_those_of_the_kept_draws() {
    let nuts = Nuts::default();
    let model = mixed_model();
    let running = nuts.summarise(&model, 4).unwrap();
    for (i, kept) in nuts.sample(&model, 4).unwrap().summaries().iter().enumerate() {
        assert!((running.mean[i] - kept.mean).abs() < 1e-9 && (running.sd[i] - kept.sd).abs() < 1e-9);
        assert!((running.rhat[i] - 1.0).abs() < 0.01);
        // Batch means of 128 batches estimate a variance to about 13%.
        assert!((running.ess[i] / (kept.sd / kept.mcse_mean).powi(2)).ln().abs() < 0.5);
    }
}

#[test]
fn the_start_decides_the_mode_and_a_resumed_run_needs_no_warm_up() {
    let model = Model::build(|m| {
        let x = m.real("x");
        m.add(m.normal_ln_pdf(x, -50.0, 0.1).ln_add_exp(m.normal_ln_pdf(x, 50.0, 0.1)));
    })
    .unwrap();
    for side in [-50.0, 50.0] {
        let first = Nuts::default().sample(&model, Launch::new(1).near(&[side], 0.1)).unwrap();
        let second = Nuts::new(4, 0, 1000).sample(&model, Launch::new(2).resume(first.states())).unwrap();
        assert_moments(second.summary("x").unwrap(), side, 0.1);
        assert_eq!(second.states()[3].inverse_mass, first.states()[3].inverse_mass);
    }
}

#[test]
fn a_watcher_sees_every_iteration_and_can_cancel() {
    let calls = AtomicUsize::new(0);
    let run = |until: usize| {
        calls.store(0, Ordering::Relaxed);
        let watcher = |progress: Progress| {
            calls.fetch_add(1, Ordering::Relaxed);
            progress.done < until
        };
        Nuts::new(2, 30, 20).sample(&mixed_model(), Launch::new(1).watch(&watcher)).map(|_| ())
    };
    assert_eq!(run(99), Ok(()));
    assert_eq!(calls.load(Ordering::Relaxed), 100);
    assert_eq!(run(5), Err(Error::Cancelled));
    assert!(calls.load(Ordering::Relaxed) <= 10);
}

/// A standard normal up to 1, with a constant log-density beyond.
struct CutNormal {
    beyond: f64,
}

impl LogDensity for CutNormal {
    type Workspace = ();
    fn dim(&self) -> usize {
        1
    }
    fn workspace(&self) {}
    fn gradient(&self, (): &mut (), x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[0] = -x[0];
        if x[0] > 1.0 { self.beyond } else { -0.5 * x[0] * x[0] }
    }
}

#[test]
fn points_with_no_finite_density_are_rejected() {
    for beyond in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let posterior = Nuts::new(4, 500, 4000).sample(&CutNormal { beyond }, 1).unwrap();
        assert!(posterior.divergences() > 0 && posterior.draws().iter().all(|&x| x <= 1.0));
        // The moments of a standard normal cut at 1.
        assert_moments(posterior.summary("x[1]").unwrap(), -0.287_600, 0.793_528);
        let bad_start = Nuts::default().sample(&CutNormal { beyond }, Launch::new(1).near(&[2.0], 0.5));
        assert!(matches!(bad_start, Err(Error::Start(_))));
    }
}

#[test]
fn hopeless_runs_end_in_typed_errors() {
    let flat = Model::build(|m| m.add(m.real("x") * 0.0)).unwrap();
    assert!(matches!(Nuts::default().sample(&flat, 1), Err(Error::StepSize { .. })));
    assert!(matches!(Nuts::default().sample(&flat, Launch::new(1).near(&[0.0; 2], 0.0)), Err(Error::Start(_))));
    assert!(matches!(Nuts::default().sample(&flat, Launch::new(1).near(&[0.0], f64::NAN)), Err(Error::Start(_))));
    assert!(matches!(Nuts::new(0, 10, 10).sample(&flat, 1), Err(Error::Setting { .. })));
    assert!(matches!(Nuts::new(1000, 10, 1 << 29).sample(&flat, 1), Err(Error::Setting { .. })));
}

/// A density that gives up beyond 1.
struct Fragile;

impl LogDensity for Fragile {
    type Workspace = Option<std::io::Error>;
    fn dim(&self) -> usize {
        1
    }
    fn workspace(&self) -> Self::Workspace {
        None
    }
    fn gradient(&self, failure: &mut Self::Workspace, x: &[f64], gradient: &mut [f64]) -> f64 {
        if x[0] > 1.0 {
            *failure = Some(std::io::Error::other("the table ends at 1"));
        }
        CutNormal { beyond: f64::NAN }.gradient(&mut (), x, gradient)
    }
    fn take_error(&self, failure: &mut Self::Workspace) -> Option<DensityError> {
        failure.take().map(DensityError::new)
    }
}

#[test]
fn a_density_can_stop_the_run_with_its_own_error() {
    let Err(Error::Density(error)) = Nuts::default().sample(&Fragile, 1) else { panic!("it ran on") };
    assert_eq!(error.to_string(), "the table ends at 1");
    assert!(error.downcast_ref::<std::io::Error>().is_some());
}

#[test]
fn variables_keep_their_shape_and_labels() {
    let labels = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect::<Vec<String>>();
    let model = Model::build(|m| {
        m.normal(m.real("level"), 0.0, 1.0);
        let cells = m.real(("cell", labels(&["a,b", "c"]), labels(&["x", "y", "z"])));
        m.normal(cells, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 0.001);
    })
    .unwrap();
    let posterior = Nuts::new(2, 200, 50).sample(&model, 1).unwrap();
    assert_eq!(posterior.variable_names(), ["level", "cell"]);
    assert_eq!(posterior.variable("level").unwrap().draws.shape(), [2, 50]);
    let cells = posterior.variable("cell").unwrap();
    assert_eq!(cells.draws.shape(), [2, 50, 2, 3]);
    assert_eq!(cells.get(&["a,b", "z"]), posterior.get("cell[a,b,z]"));
    assert!((cells.mean()[[1, 0]] - 4.0).abs() < 0.01);
    assert!(posterior.variable("cel").is_none() && cells.get(&["c"]).is_none());

    let by_hand = Nuts::new(1, 20, 20).sample(&CutNormal { beyond: f64::NAN }, 1).unwrap();
    assert_eq!(by_hand.variable("x").unwrap().labels, [["1"]]);
}
