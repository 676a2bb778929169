//! Fits a scorer to 70 invented essays, and grades five more.
//!
//! `cargo run --release -p aea --example score_essays`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use aea::{Essay, Scorer, Settings};

/// The number of essays that the teacher has scored.
const SCORED: usize = 70;

fn main() -> Result<(), aea::Error> {
    // Your data: the course material, and each essay's id, text and grade.
    let invented = sim::Essays::new(SCORED + 5, 1);
    let (scored, others) = invented.essays.split_at(SCORED);

    let scored: Vec<(Essay<'_>, f64)> = scored.iter().map(|(id, text, grade)| (Essay::new(id, text), *grade)).collect();
    let scorer = Scorer::fit(&Settings::default(), &invented.material, &scored)?;
    println!("{}", scorer.agreement());
    for (id, text, teachers_grade) in others {
        println!("{id}: {:?}, where the teacher gave {teachers_grade}", scorer.grade(text).grade);
    }
    Ok(())
}
