//! A malformed model is an error, and no panic.

use bayes_core::{Builder, Error, Matrix, Model};

#[test]
fn mistakes_are_errors() {
    let mistakes: [fn(&Builder); 11] = [
        |_| {},
        |m| m.add(m.real(("x", 3)) + m.real(("y", 2))),
        |m| m.add(m.real(("x", 3)).gather(&[3])),
        |m| m.add(m.real(("x", 3)).sum_by(&[0, 1, 2], 2)),
        |m| m.add(m.real(("x", 3)).slice(1..usize::MAX)),
        |m| m.add(m.real(("x", usize::MAX))),
        |m| m.add(m.real("x") + m.real("x")),
        |m| m.add(m.real("x") * m.noise(1)),
        |m| m.add(m.interval("x", &[0.0, 1.0], 2.0)),
        |m| m.add(Matrix::from_rows(m.real(("x", 3))).cholesky().diagonal()),
        |m| m.lkj_cholesky(m.correlation_cholesky("L", 2), f64::NAN),
    ];
    for mistake in mistakes {
        assert!(matches!(Model::build(mistake), Err(Error::Model(_))));
    }
}
