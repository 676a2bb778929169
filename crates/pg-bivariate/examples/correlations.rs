//! Grades a small class, and gives each grader's habits and the matrix of correlations.
//!
//! `cargo run --release -p pg-bivariate --example correlations`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use pg_bivariate::Bivariate;
use pg_bivariate::gradus_core::{Class, Fit, Model, Run, Scale};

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

    let fit = Bivariate::default().fit(&class, &Run::new(1))?;
    for essay in ["e", "f"] {
        let estimate = fit.grades().find("week 1", essay).ok_or("no grade")?;
        println!("{essay}: {:.1}, within {:.1?}", estimate.grade(), estimate.interval());
    }
    for name in GRADERS {
        let bias = fit.find_grader("week 1", name).ok_or("no such grader")?.bias;
        println!("{name} marks {:+.1} points, from {:+.1} to {:+.1}", bias.mean, bias.low, bias.high);
    }
    let correlations = fit.correlations().ok_or("too many graders")?;
    println!("{:?}\n{:.2}", correlations.labels, correlations.matrix);
    for warning in fit.grades().warnings() {
        println!("warning: {warning}");
    }
    Ok(())
}
