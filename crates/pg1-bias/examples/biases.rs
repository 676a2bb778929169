//! Grades a small class, gives each grader's bias, and finds the review that the model expected least.
//!
//! `cargo run --release -p pg1-bias --example biases`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use pg1_bias::Pg1;
use pg1_bias::bayes_core::loo::Loo;
use pg1_bias::gradus_core::{Class, Fit, Model, Run, Scale};

const GRADERS: [&str; 3] = ["fair", "kind", "harsh"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Your data: the marks of three students on 0..20, and some of the teacher's.
    let mut class = Class::builder(Scale::new(0.0, 20.0)?);
    for (essay, marks, teacher) in [
        ("a", [6.0, 9.0, 4.0], Some(6.0)),
        ("b", [11.0, 13.0, 9.0], Some(10.0)),
        ("c", [16.0, 19.0, 13.0], Some(16.0)),
        ("d", [12.0, 16.0, 11.0], Some(13.0)),
        ("e", [15.0, 17.0, 14.0], None),
        ("f", [8.0, 12.0, 5.0], None),
    ] {
        for (grader, mark) in GRADERS.into_iter().zip(marks) {
            class.review("week 1", essay, grader, mark)?;
        }
        if let Some(grade) = teacher {
            class.teacher_grade("week 1", essay, grade)?;
        }
    }
    let class = class.build()?;

    let fit = Pg1::default().fit(&class, &Run::new(1))?;
    for essay in ["e", "f"] {
        let estimate = fit.grades().find("week 1", essay).ok_or("no grade")?;
        println!("{essay}: {:.1}, within {:.1?}", estimate.grade(), estimate.interval());
    }
    for grader in GRADERS {
        let bias = fit.grades().find_bias("week 1", grader).ok_or("no bias")?;
        println!("{grader} marks {:+.1} points, within {:+.1?}", bias.mean, bias.interval());
    }

    let loo = Loo::of(Pg1::default().draws(&class, &Run::new(1))?.log_likelihood().view())?;
    let scored_reviews = class.reviews().iter().zip(&loo.pointwise);
    let (oddest, _) = scored_reviews.min_by(|a, b| a.1.total_cmp(b.1)).ok_or("no review")?;
    let roster = class.roster();
    println!("least expected: {} on {}", roster.grader_name(oddest.grader), roster.label(oddest.submission));
    Ok(())
}
