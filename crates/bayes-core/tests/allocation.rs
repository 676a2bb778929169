//! The promise that a gradient allocates nothing.

use bayes_core::{Dist, LogDensity, Model};

#[test]
fn a_gradient_allocates_nothing() {
    let model = Model::build(|m| {
        let x = m.real(("x", 30));
        let factor = m.correlation_cholesky("L", 3);
        m.student_t(&[1.0, 2.0, 3.0], 4.0, x.gather(&[0, 7, 7]), m.positive("sigma"));
        m.multi_normal_cholesky(x.recurrence(0.5), 0.0, factor);
        m.ordered_logit(&[0, 2, 1], x.at(3), m.ordered(("cut", 2)));
        let components = (0..2).map(|k| Dist::gamma(m, 2.0, x.at(k).exp()).truncated(0.5, 9.0));
        m.add_density(&[1.0, 2.0], &Dist::mixture(m.simplex(("w", 2)), components));
    })
    .unwrap();
    let mut workspace = model.workspace();
    let position = vec![0.1; model.dim()];
    let mut gradient = vec![0.0; model.dim()];
    let counted = allocation_counter::measure(|| {
        assert!(model.gradient(&mut workspace, &position, &mut gradient).is_finite());
    });
    assert_eq!(counted.count_total, 0);
}
