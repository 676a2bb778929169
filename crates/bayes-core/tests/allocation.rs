//! The promise that a gradient allocates nothing.

use bayes_core::{LogDensity, Model};

#[test]
fn a_gradient_allocates_nothing() {
    let model = Model::build(|m| {
        let x = m.real(("x", 30));
        let factor = m.correlation_cholesky("L", 3);
        m.student_t(&[1.0, 2.0, 3.0], 4.0, x.gather(&[0, 7, 7]), m.positive("sigma"));
        m.multi_normal_cholesky(x.recurrence(0.5), 0.0, factor);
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
