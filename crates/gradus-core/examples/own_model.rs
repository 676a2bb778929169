//! Writes a grading model of one's own, and checks it against the peers' mean on held-out grades.
//!
//! `cargo run --release -p gradus-core --example own_model`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_core::evaluate::HeldOut;
use gradus_core::measures::mean;
use gradus_core::{Class, Estimate, FitError, Grades, Mean, Model, Run, Scale, SubmissionId};

/// The standard deviation of every estimate, as a share of the scale.
const SD: f64 = 0.1;

/// The peers' mean, moved by how far the teacher's grades lie from it.
struct Shifted;

impl Model for Shifted {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        let peer_mean = |id: SubmissionId| mean(class.reviews_of(id).iter().map(|review| review.share));
        let gaps = class.anchors().filter_map(|id| Some(class.teacher_share(id)? - peer_mean(id)?));
        let shift = mean(gaps).unwrap_or(0.0);
        Ok(Grades::new(class, |id, scale| Some(Estimate::normal(scale, peer_mean(id)? + shift, SD))))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Your data: two peers' marks of each essay, and the teacher's.
    let mut class = Class::builder(Scale::TEN);
    for (essay, first, second, teacher) in
        [("a", 7.0, 8.0, 6.0), ("b", 5.0, 6.0, 3.5), ("c", 9.0, 10.0, 8.5), ("d", 6.0, 8.0, 5.0)]
    {
        class.review("essay", essay, "s1", first)?;
        class.review("essay", essay, "s2", second)?;
        class.teacher_grade("essay", essay, teacher)?;
    }
    let class = class.build()?;

    let ours = HeldOut::of(&Shifted, &class, &Run::new(1), usize::MAX)?;
    let theirs = HeldOut::of(&Mean, &class, &Run::new(1), usize::MAX)?;
    for (name, held_out) in [("shifted", ours), ("the peers' mean", theirs)] {
        let error = mean(held_out.cases().map(|(_, first, second)| (first - second).abs())).ok_or("no grade")?;
        println!("{name}: {error:.2} points off on average");
    }
    Ok(())
}
