//! Invents a class with some lazy graders, and reveals the teacher's grades to two models a few at a time.
//!
//! `cargo run --release -p gradus-sim --example reveal`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_core::queue::Policy;
use gradus_core::{AnyModel, Mean, Median, stream};
use sim::{Chooser, Design, Pg1Population, Trouble};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let invented = Design::new(60, 5)?.troubled(&Pg1Population::default(), Trouble::Lazy, 12, &mut stream(1, 0))?;
    // Any `gradus_core::Model` can stand beside these.
    for (name, model) in [("mean", AnyModel::new(Mean)), ("median", AnyModel::new(Median))] {
        for step in invented.reveal(&model, Chooser::Policy(Policy::Random), &[0, 15, 30], 1)? {
            let errors = step.errors.ok_or("a submission has no grade")?;
            println!("{name}, {} known: an RMSE of {:.2}", step.known, errors.rmse);
        }
    }
    Ok(())
}
