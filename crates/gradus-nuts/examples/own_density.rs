//! Samples a density of one's own on behalf of a grading model, and then again from where that run ended.
//!
//! `cargo run --release -p gradus-nuts --example own_density`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use bayes_core::{Error, Model, Nuts};
use gradus_core::{Run, Scale};
use gradus_nuts::Job;

/// One grade on 0..10, from reviews of which some may be far off.
fn robust_mean(reviews: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let grade = m.real("grade");
        m.normal(grade, 5.0, 3.0);
        m.student_t(reviews, 3.0, grade, 0.8);
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let run = Run::new(1);
    let first = Job::new(&robust_mean(&[7.0, 7.5, 1.0])?, &[5.0], Nuts::default()).summarise(&run)?;
    let with_late_review = robust_mean(&[7.0, 7.5, 1.0, 8.0])?;
    let second = Job::new(&with_late_review, &[5.0], Nuts::default()).resume(&first.states).summarise(&run)?;
    for sampled in [first, second] {
        let estimate = sampled.estimate(0, Scale::TEN).ok_or("no draws")?;
        println!("{:.1}, within {:.1?}; {}", estimate.grade(), estimate.interval(), sampled.convergence);
    }
    Ok(())
}
